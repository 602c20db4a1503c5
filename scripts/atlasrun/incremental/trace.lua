-- Watches a script's use of Lua's own library. What it reads becomes an input of the run; what cannot be
-- known in advance keeps the run from being skipped.
local dependencies = require "atlasrun.context.dependencies"
local native = require "atlasrun.native.incremental"
local path = require "atlasrun.util.path"
local settings = require "atlasrun.context.settings"

local trace = {}

---@type table<string, true>
local own_files

---@param name any
---@return string? # absolute; nil for what Lua is about to refuse
local function absolute(name)
  if type(name) ~= "string" and type(name) ~= "number" or tostring(name):find "%z" then
    return nil
  end
  return path.as_opened(tostring(name), settings.folder)
end

local function reads_input()
  dependencies.add("unknowable", "reads standard input")
end

---@param name any nil for standard input
local function reads(name)
  local file = absolute(name)
  if file then
    dependencies.add("path", file)
  elseif name == nil then
    reads_input()
  end
end

---@param ... any
local function writes(...)
  for _, name in ipairs { ... } do
    local file = absolute(name)
    if file then
      dependencies.add("unknowable", "writes files of its own")
      own_files[path.real(file)] = true
    end
  end
end

---@param reason string
---@return function
local function unknowable(reason)
  return function()
    dependencies.add("unknowable", reason)
  end
end

local effect = dependencies.add_effect

local search_path, default_input = package.searchpath, io.input

---Every place that is tried counts, since a file made at an earlier one would shadow the one found.
---@param name any
---@param templates any
---@param separator any
---@param replacement any
local function searches(name, templates, separator, replacement)
  if type(name) ~= "string" or type(templates) ~= "string" then
    return
  end
  local stem = name:gsub(tostring(separator or "."):gsub("%p", "%%%0"), function()
    return replacement or "/"
  end)
  for template in templates:gmatch "[^;]+" do
    local candidate = template:gsub("%?", { ["?"] = stem })
    reads(candidate)
    if search_path("", candidate) then
      return
    end
  end
end

---@param owner table
---@param observers table<any, function>
local function observe(owner, observers)
  for name, observer in pairs(observers) do
    owner[name] = native.observed(owner[name], observer)
  end
end

local function trace_files()
  local function reads_from(file)
    if file == io.stdin then
      reads_input()
    end
  end
  observe(getmetatable(io.stdin).__index, { read = reads_from, lines = reads_from })
  observe(_G, { dofile = reads, loadfile = reads })
  observe(io, {
    open = function(name, mode)
      local uses = tostring(mode):find "[wa+]" and writes or reads
      uses(name or false)
    end,
    lines = function(name)
      reads(name or false)
      reads_from(name or default_input())
      return name or effect()
    end,
    input = function(name)
      effect()
      reads(name or false)
    end,
    read = function()
      effect()
      reads_from(default_input())
    end,
    output = writes,
    popen = unknowable "calls io.popen",
  })
  observe(os, { remove = writes, rename = writes, tmpname = unknowable "writes files of its own" })
end

local function trace_system()
  observe(os, {
    execute = unknowable "calls os.execute",
    clock = unknowable "calls os.clock",
    time = unknowable "calls os.time",
    date = unknowable "calls os.date",
    getenv = function(name)
      dependencies.add("variable", tostring(name))
    end,
    setlocale = function(name)
      if name == "" then
        dependencies.add("unknowable", "takes the user's locale")
      end
    end,
  })
  observe(debug, { debug = reads_input })
  local seeded = false
  observe(math, {
    randomseed = function(seed)
      effect()
      seeded = seed ~= nil
      if not seeded then
        dependencies.add("unknowable", "calls math.randomseed without a seed")
      end
    end,
    random = function()
      effect()
      if not seeded then
        dependencies.add("unknowable", "calls math.random without a seed")
      end
    end,
  })
end

local function trace_modules()
  observe(package, { searchpath = searches, loadlib = unknowable "loads a C module" })
  local function loads_c(name)
    local root = name:match "^[^.]*"
    if search_path(name, package.cpath) or search_path(root, package.cpath) then
      dependencies.add("unknowable", "loads the C module " .. name)
    end
  end
  local count = #package.searchers
  observe(package.searchers, { [count - 1] = loads_c, [count] = loads_c })
end

---@param record atlasrun.Record
function trace.start(record)
  own_files = record.own_files
  local function prints()
    record.printed = true
    if not (debug.getinfo(3, "S") or { source = "" }).source:find "^=atlasrun/" then -- not the progress, nor a warning
      effect()
    end
  end
  observe(_G, { print = prints, warn = effect })
  observe(io, { write = prints })
  observe(getmetatable(io.stdout).__index, { write = prints })
  trace_files()
  trace_system()
  trace_modules()
end

return trace
