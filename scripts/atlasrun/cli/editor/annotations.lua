-- The types that scripts meet, lifted from the library's own annotations so that the two cannot drift apart.
local embedded = require "atlasrun.native.embedded"

local annotations = {}

---@class atlasrun.editor.Type
---@field head string[] its class or alias blocks
---@field members string[] the declarations of its functions and fields

---@param name string
---@return string # the variable that stands for a class
local function variable_of(name)
  return (name:gsub("^atlasrun%.", ""):gsub("%.", "_"))
end

---@param source string
---@param visit fun(block: string, code: string) each top-level comment block, with the line after it
local function each_block(source, visit)
  local block = {}
  for line in (source .. "\n"):gmatch "([^\n]*)\n" do
    if line:find "^%-%-%-" then
      block[#block + 1] = not (line:find "^%-%-%-@field private" or line:find "^%-%-%-@diagnostic") and line
        or nil
    elseif block[1] or line:find "^function " then
      visit(table.concat(block, "\n"), line)
      block = {}
    end
  end
end

---@param source string
---@param types table<string, atlasrun.editor.Type>
local function collect(source, types)
  local classes = {} -- by the file's own variable for each
  each_block(source, function(block, code)
    local owner, rest = code:match "^function ([%w_]+)([.:][%w_]+%b())"
    if not owner then
      owner, rest = code:match "^([%w_]+)(%.[%w_]+) ="
    end
    local name = block:match "%-%-%-@class ([%w_.]+)" or block:match "%-%-%-@alias ([%w_.]+)"
    if name then
      types[name] = types[name] or { head = {}, members = {} }
      table.insert(types[name].head, block)
      classes[code:match "^local ([%w_]+) =" or false] = name
    elseif owner and classes[owner] and not block:find "@private" and not rest:find "^.__" then
      local member = variable_of(classes[owner]) .. rest
      code = rest:find "%)$" and ("function %s end"):format(member) or member .. " = nil"
      table.insert(types[classes[owner]].members, block .. "\n" .. code)
    end
  end)
end

---@param name string
---@param found atlasrun.editor.Type
---@return string
local function spelt(name, found)
  local head = table.concat(found.head, "\n\n")
    .. (found.members[1] and "\nlocal " .. variable_of(name) .. " = {}" or "")
  return table.concat({ head, table.unpack(found.members) }, "\n\n") .. "\n"
end

---The class `atlasrun`, and every type that it or the other text leads to.
---@param other string
---@return string
function annotations.public(other)
  local types = {}
  for _, folder in ipairs { "atlasrun", "types" } do
    for _, file in ipairs(embedded.list(folder)) do
      collect(file:find "%.lua$" and embedded.read(folder .. "/" .. file) or "", types)
    end
  end
  local parts = {}
  local function follow(text)
    for name in text:gmatch "atlasrun[%w_.]*%f[^%w_]" do
      if types[name] then
        parts[#parts + 1], types[name] = spelt(name, types[name]), nil
        follow(parts[#parts])
      end
    end
  end
  follow("atlasrun " .. other)
  return table.concat(parts, "\n")
end

return annotations
