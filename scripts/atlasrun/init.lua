-- What `require "atlasrun"` gives a script. The built-in stages are its other fields.
local catalog = require "atlasrun.stages"
local codec = require "atlasrun.native.codec"
local dependencies = require "atlasrun.context.dependencies"
local exporters = require "atlasrun.api.exporters"
local errors = require "atlasrun.util.errors"
local native_image = require "atlasrun.native.image"
local options = require "atlasrun.options"
local path = require "atlasrun.util.path"
local stage = require "atlasrun.engine.stage"
local suggest = require "atlasrun.util.suggest"

---@class atlasrun
local atlas = {}

---@type string
atlas.version = require "atlasrun.util.version"

---`atlas.pipeline "name" { ... }` checks the order of the steps, runs them, and returns the job.
---@type fun(name: string): fun(steps: atlasrun.options.pipeline): atlasrun.Job
atlas.pipeline = require("atlasrun.engine.pipeline").named

---Defines a stage.
---@param declaration atlasrun.StageDeclaration
---@return atlasrun.Stage
function atlas.stage(declaration)
  return stage.define(declaration)
end

---Adds a format to `export`.
---@param declaration atlasrun.Exporter
function atlas.exporter(declaration)
  exporters.define(declaration)
end

---Makes an image: clear, or from four bytes for each pixel.
---@type fun(width: integer, height: integer, bytes: string?): atlasrun.Image
atlas.image = native_image.new

---Declares a file or folder that the script reads itself, so that a change to it runs the script again.
---@param name string
---@return string # its absolute path
function atlas.depend(name)
  local absolute = options.convert("atlas.depend", { name = "path", type = "path" }, name)
  dependencies.add("path", absolute)
  return absolute
end

local LOAD_OPTIONS =
  options.declare("atlas.load_image", { { name = "color", choices = { "srgb", "stored" } } })

---Reads a PNG, WebP or JPEG file, and declares it as `depend` does.
---@param name string
---@param given? { color: "srgb"|"stored"|nil } as for `images`
---@return atlasrun.Image
function atlas.load_image(name, given)
  if given ~= nil and type(given) ~= "table" then
    errors.raise('atlas.load_image takes a path and { color = "stored" }, not %s', options.show(given))
  end
  local color = options.read("atlas.load_image", LOAD_OPTIONS, given or {}).color
  local absolute = atlas.depend(name)
  local images, problem = codec.load({ absolute }, color)
  return images and images[1] or errors.raise("%s: %s", path.show(absolute), problem)
end

---Bytes as text, for a `data:` URL in a page that a script writes.
---@param bytes string
---@return string
function atlas.base64(bytes)
  if type(bytes) ~= "string" then
    errors.raise("atlas.base64 takes a string of bytes, not %s", options.show(bytes))
  end
  return require "atlasrun.util.base64"(bytes) -- loaded late, as it builds a table that few runs need
end

---Stops the run with a message for its user and no traceback.
---@param message string
function atlas.fail(message)
  errors.raise("%s", message)
end

return setmetatable(atlas, {
  __index = function(_, name)
    local found = catalog.find(name)
    if not found then
      local known = catalog.names()
      local nearest = suggest.nearest(name, known) or suggest.nearest(name, suggest.keys(atlas))
      local hint = nearest and ("did you mean '%s'?"):format(nearest) or "`atlasrun help` lists them"
      errors.raise_at(errors.where(), "there is no stage '%s'; %s", name, hint)
    end
    return found
  end,
})
