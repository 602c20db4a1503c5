-- One case of a Lua fuzzer: its chance, its folder, and the judge of what it calls.
local errors = require "atlasrun.util.errors"
local fs = require "atlasrun.native.fs"
local new_chance = require "chance"
local suggest = require "atlasrun.util.suggest"

local Case = {}
Case.__index = Case

local function show(value, depth)
  if type(value) == "string" then
    return (("%q"):format(value:sub(1, 300)):gsub("\n", "n"))
  elseif type(value) ~= "table" or getmetatable(value) or depth > 3 then
    local shown, text = pcall(tostring, value)
    return shown and text:gsub(": 0x%x+$", "") or "?"
  end
  local parts = {}
  for index = 1, math.min(#value, 12) do
    parts[index] = show(value[index], depth + 1)
  end
  for _, key in ipairs(suggest.keys(value)) do
    parts[#parts + 1] = key .. " = " .. show(value[key], depth + 1)
  end
  return "{" .. table.concat(parts, ", ") .. "}"
end

-- Prints what is about to happen, when a case is replayed.
function Case:say(label, ...)
  if self.replayed then
    local values = table.pack(...)
    for index = 1, values.n do
      values[index] = show(values[index], 1)
    end
    print(("> %s(%s)"):format(label, table.concat(values, ", ")))
    io.stdout:flush()
  end
end

-- A finding, unless the claim is true. Those with one message are one finding.
function Case:expect(claim, message, detail)
  if not claim then
    self.findings[#self.findings + 1] = { kind = message, text = detail or message }
  end
end

local function judge(self, strict, done, ...)
  local problem = not done and tostring((...))
  if problem then
    local place = problem:match "atlasrun/[%w_/]+%.lua:%d+:"
    self:expect(not place, place, problem)
    self:expect(
      place or not strict or errors.is_explained((...)),
      "an error that is not explained: " .. problem
    )
  end
  self.refused = self.refused + (done and 0 or 1)
  self.calls = self.calls + 1
  return done, ...
end

-- Calls as pcall does. Any error will do, but for one that the library's own Lua has run into.
function Case:try(work, ...)
  return judge(self, false, pcall(work, ...))
end

function Case:call(label, work, ...)
  self:say(label, ...)
  return self:try(work, ...)
end

-- Likewise for a parser, whose every error must be a fault that names its cause.
function Case:parse(label, work, ...)
  self:say(label, ...)
  local done, outcome = errors.try(function(...)
    return table.pack(work(...))
  end, nil, ...)
  if not done then
    return judge(self, true, false, outcome), tostring(outcome)
  end
  return judge(self, true, true, table.unpack(outcome, 1, outcome.n))
end

local function clear(folder)
  for _, name in ipairs(assert(fs.list(folder))) do
    local entry = folder .. "/" .. name
    if not fs.remove(entry) then
      clear(entry)
      assert(fs.remove_folder(entry))
    end
  end
end

-- Writes a file below the case's folder, and returns its path.
function Case:write(name, bytes)
  for slash in name:gmatch "()/" do
    fs.make_folder(self.folder .. "/" .. name:sub(1, slash))
  end
  local file = self.folder .. "/" .. name
  fs.remove(file)
  assert(fs.create(file, bytes))
  return file
end

-- The bytes and the name of any one file in a folder of the seeds.
function Case:any_seed(kind)
  local names = assert(fs.list(self.seed_folder .. "/" .. kind))
  table.sort(names)
  local name = self.chance:pick(names)
  return self:seed(kind .. "/" .. name), name
end

function Case:seed(name)
  return assert(fs.read(self.seed_folder .. "/" .. name))
end

-- Starts with an empty working folder, and a run of its own.
return function(number, folder, seed_folder, replayed)
  assert(fs.enter(folder))
  clear(folder)
  require "support.fresh_run"(folder)
  local fields =
    { chance = new_chance(number), folder = folder, seed_folder = seed_folder, replayed = replayed }
  fields.findings, fields.calls, fields.refused = {}, 0, 0
  return setmetatable(fields, Case)
end
