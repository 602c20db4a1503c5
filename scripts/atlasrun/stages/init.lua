-- Hands the built-ins to the engine: the native stages, and the files in stages/ and export/. A file with a native
-- stage's name adds to its declaration. Each is loaded when it is first asked for.
local declaration = require "atlasrun.engine.declaration"
local embedded = require "atlasrun.native.embedded"
local exporters = require "atlasrun.api.exporters"
local natives = require "atlasrun.native.stages"
local registry = require "atlasrun.engine.registry"

require "atlasrun.api"

---@param folder string
---@return table<string, string> # the module for each name; a folder without an init.lua holds helpers
local function modules_in(folder)
  local modules = {}
  for _, file in ipairs(embedded.list("atlasrun/" .. folder)) do
    local name = file:match "^([%w_]+)/init%.lua$" or file:match "^([%w_]+)%.lua$"
    if name and name ~= "init" then
      modules[name] = ("atlasrun.%s.%s"):format(folder, name)
    end
  end
  return modules
end

local in_lua = modules_in "stages"

---@param name string
---@return atlasrun.Stage
local function load(name)
  local native = natives[name] or {}
  local declared =
    { name = name, summary = native.summary, phase = native.phase, nests = false, options = {} }
  table.move(native.options or {}, 1, #(native.options or {}), 1, declared.options)
  for field, value in pairs(in_lua[name] and require(in_lua[name]) or {}) do
    declared[field] = field == "options"
        and type(value) == "table"
        and table.move(value, 1, #value, #declared.options + 1, declared.options)
      or value
  end
  local stage = declaration.define(declared, natives[name])
  stage.provides = name
  return stage
end

for _, names in ipairs { natives, in_lua } do
  for name in pairs(names) do
    registry.add(name, load)
  end
end
registry.prover = "verify"

function registry.rescale(factor)
  return assert(registry.find "scale") { factor = factor, filter = "auto" }
end

function registry.find_savings(...)
  return require "atlasrun.stages.budget.savings"(...)
end

for name, module in pairs(modules_in "export") do
  exporters.add_built_in(name, module)
end

return registry
