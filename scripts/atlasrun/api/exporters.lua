-- The formats that `export` knows. The files in export/ and a script's own all come through `define`.
local constraints = require "atlasrun.model.constraints"
local dependencies = require "atlasrun.context.dependencies"
local errors = require "atlasrun.util.errors"
local options = require "atlasrun.options"
local suggest = require "atlasrun.util.suggest"

---@class atlasrun.Exporter
---@field name string what `export` calls it
---@field write fun(job: atlasrun.Job, map: atlasrun.Map, options: table) adds its files with job:add_file
---@field summary string? one line, for help
---@field options table<string, atlasrun.Option>|atlasrun.Option[]|nil declared as a stage's are
---@field whole_frames boolean? its engine draws a frame as one unmirrored piece, so anything else is refused
---@field rotate "cw"|"ccw"|nil with `whole_frames`, the way that its engine expects a rotated piece to be stored
---@field constraints? atlasrun.Constraints|fun(options: table): atlasrun.Constraints what its engine needs of the layout
---@field check_name? fun(kind: "pipeline"|"frame"|"clip", name: string): string? why it cannot hold that name

local exporters = {}

local FIELDS = options.declare("atlas.exporter", {
  { name = "name", type = "string", required = true, help = "what `export` calls it" },
  {
    name = "write",
    type = "function",
    required = true,
    help = "a function(job, map, options) that calls job:add_file",
  },
  { name = "summary", type = "string" },
  { name = "options", type = "table" },
  { name = "whole_frames", type = "boolean" },
  { name = "rotate", choices = { "cw", "ccw" } },
  { name = "constraints", type = "any" },
  { name = "check_name", type = "function" },
})

---@type table<string, atlasrun.Exporter|string> for a built-in one that has not been loaded, its module
local known = {}

---@param name string
---@param module string which defines it
function exporters.add_built_in(name, module)
  known[name] = module
end

---It takes the place of an earlier one of that name, so that no new built-in format can break a script.
---@param declaration atlasrun.Exporter
function exporters.define(declaration)
  dependencies.add_effect()
  if type(declaration) ~= "table" then
    errors.raise(
      "atlas.exporter takes { name =, write = function(job, map) }, not %s",
      options.show(declaration)
    )
  end
  local exporter =
    options.complete("atlas.exporter", FIELDS, options.read("atlas.exporter", FIELDS, declaration))
  exporter.options = options.declare(("exporter '%s'"):format(exporter.name), exporter.options)
  if exporter.name == "formats" then
    errors.raise "atlas.exporter: 'formats' is an option of export; choose another name"
  elseif exporter.constraints and type(exporter.constraints) ~= "function" then
    local wanted =
      options.convert("atlas.exporter", { name = "constraints", type = "table" }, exporter.constraints)
    exporter.constraints = constraints.add({}, wanted)
  end
  known[exporter.name] = exporter
end

---@return string[] # sorted
function exporters.names()
  return suggest.keys(known)
end

---@param name any
---@return atlasrun.Exporter?
function exporters.find(name)
  if type(known[name]) == "string" then
    require(known[name] --[[@as string]])
  end
  return known[name] --[[@as atlasrun.Exporter?]]
end

---@param name string of an exporter
---@return table
function exporters.defaults(name)
  return options.complete("export." .. name, assert(exporters.find(name)).options, {})
end

return exporters
