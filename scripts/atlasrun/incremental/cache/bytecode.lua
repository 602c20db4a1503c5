-- A Lua function's code without its line numbers, so that a new comment above it changes nothing. Even a stripped
-- dump has each function's first and last line; the layout is that of Lua 5.4's ldump.c.
local bytecode = {}

local HEADER, INSTRUCTION, UPVALUE, NUMBER = 32, 4, 3, 8
local INTEGER, FLOAT, SHORT_STRING, LONG_STRING = 3, 19, 4, 20

---@param dump string
---@param at integer
---@return integer size
---@return integer after
local function read_size(dump, at)
  local size, byte = 0, 0
  while byte < 0x80 do
    byte, at = dump:byte(at), at + 1
    size = size << 7 | byte & 0x7f
  end
  return size, at
end

---@param dump string
---@param at integer
---@param words table<string, true> gets the strings among them
---@return integer after
local function read_constants(dump, at, words)
  local count, size
  count, at = read_size(dump, at)
  for _ = 1, count do
    local kind = dump:byte(at)
    at = at + 1 + ((kind == INTEGER or kind == FLOAT) and NUMBER or 0)
    if kind == SHORT_STRING or kind == LONG_STRING then
      size, at = read_size(dump, at)
      words[dump:sub(at, at + size - 2)], at = true, at + size - 1
    end
  end
  return at
end

---@param dump string
---@param at integer
---@param parts string[]
---@param words table<string, true>
---@return integer after
local function read_function(dump, at, parts, words)
  for _ = 1, 3 do -- its source, which is empty, and its lines
    at = select(2, read_size(dump, at))
  end
  local start = at
  local count
  count, at = read_size(dump, at + 3)
  count, at = read_size(dump, read_constants(dump, at + count * INSTRUCTION, words))
  count, at = read_size(dump, at + count * UPVALUE)
  parts[#parts + 1] = dump:sub(start, at - 1)
  for _ = 1, count do
    at = read_function(dump, at, parts, words)
  end
  assert(dump:sub(at, at + 3) == "\x80\x80\x80\x80", "not a stripped dump") -- four empty lists
  return at + 4
end

---@param code function
---@param words table<string, true> gets every string that the code names, be it a global, a field or a text
---@return string
function bytecode.of(code, words)
  local dump, parts = string.dump(code, true), {}
  assert(read_function(dump, HEADER + 1, parts, words) == #dump + 1, "not a dump of Lua 5.4")
  return table.concat(parts)
end

return bytecode
