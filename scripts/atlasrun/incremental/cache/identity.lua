-- What a step is, apart from the job: its stage and its options. A built-in stage is its name. A script's own is
-- its code and all that the code can reach: its upvalues, and whatever the script has added to the globals and to
-- the libraries. A step that can reach something unknown has no identity.
local atlas = require "atlasrun.api"
local bytecode = require "atlasrun.incremental.cache.bytecode"
local codec = require "atlasrun.native.codec"
local declaration = require "atlasrun.engine.declaration"
local frames = require "atlasrun.model.frame"
local native = require "atlasrun.native.incremental"
local registry = require "atlasrun.engine.registry"
local snapshot = require "atlasrun.native.snapshot"

---@class atlasrun.Identity
---@field digest string
---@field words table<string, true>? the strings in the script's code that it reaches, if it reaches any
---@field numbers atlasrun.Numbering
---@field objects any[] by number
---@field images table<string, atlasrun.Image>

local identity = {}

-- These reach code or state that nothing here can follow.
local UNTRACEABLE = { "require", "load", "loadfile", "dofile", "debug", "package" }

---@type table<any, any>
local names = setmetatable({}, { __mode = "kv" }) -- weak, so that no job is kept alive
---@type table<string, { library: table, entries: table, metatable: table? }> as they were before the script ran
local libraries = {}

---@param name string
---@param value any
local function give_name(name, value)
  if type(value) == "table" or type(value) == "function" then
    names[name], names[value] = value, names[value] or name
  end
end

---@param name string
---@param library table
local function add_library(name, library)
  local entries, keys = {}, {}
  for key, value in next, library do
    entries[key], keys[#keys + 1] = value, key
  end
  table.sort(keys)
  libraries[name] = { library = library, entries = entries, metatable = getmetatable(library) }
  for _, key in ipairs(keys) do
    if entries[key] ~= _G and key ~= "arg" then
      give_name(name .. "." .. key, entries[key])
    end
  end
end

---Call it when Lua has been made ready for the script, and before that runs.
function identity.start()
  add_library("_G", _G)
  for _, name in ipairs { "coroutine", "io", "math", "os", "string", "table", "utf8" } do
    add_library(name, _G[name])
  end
  add_library("strings", getmetatable "")
  give_name("atlas", atlas)
  names.null, names[atlas.json.null] = atlas.json.null, "null"
  add_library("atlas", atlas)
  for _, name in ipairs(atlas.text.keys(atlas)) do
    if type(atlas[name]) == "table" then
      add_library("atlas." .. name, atlas[name])
    end
  end
  for _, name in ipairs(UNTRACEABLE) do
    names[_G[name]] = nil
  end
  for name, value in pairs(frames.INNARDS) do
    give_name("frame." .. name, value)
  end
end

---@return table # how the libraries and the globals differ from what they were
local function changes()
  local changed = {}
  for name, old in pairs(libraries) do
    local library, list = old.library, {}
    for key, value in next, library do
      list[key] = not rawequal(value, old.entries[key]) and { value } or nil
    end
    for key in pairs(old.entries) do
      list[key] = rawget(library, key) == nil and {} or list[key]
    end
    changed[name] = { list, getmetatable(library) ~= old.metatable and { getmetatable(library) } or nil }
  end
  return { changed, rawget(_G, "arg") }
end

---@param stage atlasrun.Stage
---@return boolean
function identity.is_built_in(stage)
  return registry.find(stage.name) == stage
end

---@param code function
---@param words table<string, true>
---@return table
local function describe_function(code, words)
  local described, count = { bytecode.of(code, words), _G }, debug.getinfo(code, "u").nups
  for index = 1, count do
    described[2 + index] = { (select(2, debug.getupvalue(code, index))) }
  end
  for _, word in ipairs(UNTRACEABLE) do
    assert(not words[word], word)
  end
  return described
end

---@param value any
---@param found { words: table<string, true>? }
---@return any
local function describe(value, found)
  if value == _G then
    return changes()
  elseif declaration.is_step(value) then
    return { value.stage, value.given, value.options }
  elseif declaration.is_stage(value) then
    assert(value.cache, "cache = false")
    local fields = {}
    for key, field in pairs(value) do
      fields[key] = field
    end
    return identity.is_built_in(value) and value.name or fields
  end
  found.words = found.words or {}
  return describe_function(value, found.words)
end

local OPAQUE = { [_G] = true, [declaration.Stage] = true, [declaration.Step] = true }

---How the cache writes a job's tables, and its own.
---@type atlasrun.SnapshotStyle
identity.STYLE = { names = names, opaque = OPAQUE, origins = codec.origins }

---Frames point at their job, which is written as a name.
---@param parts atlasrun.JobParts
function identity.enter(parts)
  names[names.owner or "owner"] = nil
  give_name("owner", parts.roster.owner)
end

---@param runs atlasrun.StepRun[]
---@return atlasrun.Identity?
function identity.of(runs)
  local self, steps = { numbers = setmetatable({}, { __mode = "k" }) }, {}
  for index, run in ipairs(runs) do
    steps[index] = { run.use.stage, run.use.options, run.use.phase }
  end
  local style = setmetatable({
    describe = function(value)
      return describe(value, self)
    end,
  }, { __index = identity.STYLE })
  local known, text, images, objects = pcall(snapshot.take, steps, style, self.numbers)
  self.digest, self.images, self.objects = known and native.digest(text), images, objects
  return known and self or nil
end

---@param runs atlasrun.StepRun[]
---@param before atlasrun.Identity
---@return boolean # whether they have left all that they can reach as it was
function identity.is_unchanged(runs, before)
  return not before.words or (identity.of(runs) or {}).digest == before.digest
end

return identity
