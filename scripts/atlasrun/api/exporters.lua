-- The formats that `export` knows. The files in export/ and a script's own all come through `define`.
local embedded = require "atlasrun.native.embedded"
local errors = require "atlasrun.util.errors"
local options = require "atlasrun.options"
local suggest = require "atlasrun.util.suggest"

---@class atlasrun.Exporter
---@field name string what `export` calls it
---@field write fun(job: atlasrun.Job, map: atlasrun.Map) adds its files with job:add_file
---@field summary string? one line, for readers of the script
---@field whole_frames boolean? its engine draws a frame as one unmirrored piece, so anything else is refused
---@field rotate "cw"|"ccw"|nil with `whole_frames`, the way that its engine expects a rotated piece to be stored
---@field check_name? fun(kind: "pipeline"|"frame"|"clip", name: string): string? why it cannot hold that name

local exporters = {}

local FIELDS = options.declare("atlas.exporter", {
  { name = "name", type = "string", required = true, help = "what `export` calls it" },
  {
    name = "write",
    type = "function",
    required = true,
    help = "a function(job, map) that calls job:add_file",
  },
  { name = "summary", type = "string" },
  { name = "whole_frames", type = "boolean" },
  { name = "rotate", choices = { "cw", "ccw" } },
  { name = "check_name", type = "function" },
})

---@type table<string, atlasrun.Exporter|false> false for a built-in one that has not been loaded
local known = {}
for _, file in ipairs(embedded.list "atlasrun/export") do
  local name = file:match "^([%w_]+)%.lua$"
  if name then
    known[name] = false
  end
end

exporters.built_in = suggest.keys(known)

---It takes the place of an earlier one of that name, so that no new built-in format can break a script.
---@param declaration atlasrun.Exporter
function exporters.define(declaration)
  if type(declaration) ~= "table" then
    errors.raise(
      "atlas.exporter takes { name =, write = function(job, map) }, not %s",
      options.show(declaration)
    )
  end
  local exporter =
    options.complete("atlas.exporter", FIELDS, options.read("atlas.exporter", FIELDS, declaration))
  known[exporter.name] = exporter
end

---@return string[] # sorted
function exporters.names()
  return suggest.keys(known)
end

---@param name any
---@return atlasrun.Exporter?
function exporters.find(name)
  if known[name] == false then
    require("atlasrun.export." .. name)
  end
  return known[name] or nil
end

return exporters
