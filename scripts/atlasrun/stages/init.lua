-- The built-in stages: the native ones, and the files in stages/. A file with a native stage's name adds to
-- its declaration. Each is loaded when it is first asked for.
local embedded = require "atlasrun.native.embedded"
local natives = require "atlasrun.native.stages"
local suggest = require "atlasrun.util.suggest"

local catalog = {}

---@type table<string, true> the names of the stages that the script has defined
catalog.custom = {}

local in_lua = {}
for _, file in ipairs(embedded.list "atlasrun/stages") do
  in_lua[file:match "^([%w_]+)/init%.lua$" or file ~= "init.lua" and file:match "^([%w_]+)%.lua$" or false] =
    true
end

---@type table<string, atlasrun.Stage>
local loaded = {}

---@param with_custom boolean?
---@return string[] # sorted
function catalog.names(with_custom)
  local all = {}
  for _, names in ipairs { natives, in_lua, with_custom and catalog.custom or nil } do
    for name in pairs(names) do
      all[name] = true
    end
  end
  return suggest.keys(all)
end

---@param name string
---@return atlasrun.StageDeclaration
local function declaration_of(name)
  local native = natives[name] or {}
  local declaration = { name = name, summary = native.summary, phase = native.phase, options = {} }
  table.move(native.options or {}, 1, #(native.options or {}), 1, declaration.options)
  for field, value in pairs(in_lua[name] and require("atlasrun.stages." .. name) or {}) do
    if field == "options" then
      table.move(value, 1, #value, #declaration.options + 1, declaration.options)
    else
      declaration[field] = value
    end
  end
  return declaration
end

---@param name any
---@return atlasrun.Stage?
function catalog.find(name)
  if not loaded[name] and type(name) == "string" and (natives[name] or in_lua[name]) then
    loaded[name] = require("atlasrun.engine.stage").define(declaration_of(name), { native = natives[name] })
  end
  return loaded[name]
end

return catalog
