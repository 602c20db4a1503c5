-- LuaCATS definitions of the built-in stages, made from their declarations.
local catalog = require "atlasrun.stages"
local help = require "atlasrun.cli.help"
local pipeline = require "atlasrun.engine.pipeline"

local stage_types = {}

local TYPES = {
  color = "string|integer[]",
  glob = "string|string[]",
  image = "atlasrun.Image",
  list = "any[]|string",
  path = "string",
  point = "number[]|{ x: number, y: number }",
  rect = "integer[]|atlasrun.Rect",
  bytes = "string|integer",
  bounds = "boolean|{ min: number?, max: number? }",
  rects = "integer[]|atlasrun.Rect|(integer[]|atlasrun.Rect)[]",
  size = "integer|integer[]|{ width: integer, height: integer }",
}
local AS_NAMED =
  { boolean = true, integer = true, number = true, string = true, table = true, ["function"] = true }

-- lua-language-server lets a table have fields that its class lacks. With this, it flags them.
local NO_OTHERS = '---@field [string] "no such option"'

---@param option atlasrun.Option
---@return string
local function type_of(option)
  if option.type == "choice" then
    return ('%s"%s"'):format(option.switchable and "boolean|" or "", table.concat(option.choices, '"|"'))
  end
  return TYPES[option.type] or AS_NAMED[option.type] and option.type or "any"
end

---@param name string
---@param declared atlasrun.Option[]
---@return string[]
local function class_of(name, declared)
  local lines = {}
  for _, option in ipairs(declared) do
    lines[#lines + 1] = option.options
      and table.concat(class_of(name .. "." .. option.name, option.options), "\n") .. "\n"
  end
  lines[#lines + 1] = "---@class " .. name
  for _, option in ipairs(declared) do
    local own_class = option.options and name .. "." .. option.name
    local about = ("%s (%s)"):format(option.help or "", help.terms_of(option, declared))
    lines[#lines + 1] = ("---@field %s? %s # %s"):format(option.name, own_class or type_of(option), about)
    if option.position then
      local key, kind = option.position, type_of(option)
      lines[#lines + 1] = option.type == "list" and "---@field [integer] any # " .. about
        or ("---@field [%d]? %s # %s"):format(key, kind, about)
    end
  end
  lines[#lines + 1] = NO_OTHERS
  return lines
end

---@param stage atlasrun.Stage
---@return string
local function stage_text(stage)
  local class, alone = "atlasrun.options." .. stage.name, ""
  for _, option in ipairs(stage.options) do
    alone = option.position == 1
        and option.type ~= "table"
        and "|" .. (option.type == "list" and "string" or type_of(option))
      or alone
  end
  return ("%s\n\n---%s.\n---@param options? %s%s\n---@return atlasrun.Step\nfunction atlasrun.%s(options) end\n"):format(
    table.concat(class_of(class, stage.options), "\n"),
    stage.summary:gsub("^%l", string.upper),
    class,
    alone,
    stage.name
  )
end

---Adds to the class `atlasrun`, whose variable must be in scope under that name.
---@return string
function stage_types.text()
  local fields = class_of("atlasrun.options.pipeline", pipeline.FIELDS)
  fields[#fields + 1] = "---@field [integer] table|false # a step, or a list of them\n"
  local parts = { table.concat(fields, "\n") }
  for _, name in ipairs(catalog.names()) do
    parts[#parts + 1] = stage_text(assert(catalog.find(name)))
  end
  return table.concat(parts, "\n")
end

return stage_types
