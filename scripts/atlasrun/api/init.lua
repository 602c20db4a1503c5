-- The table `atlas`: all that a script, a stage or an exporter is written against, built-in or not. The built-in
-- stages are its other fields.
local Clips = require "atlasrun.model.clips"
local declaration = require "atlasrun.engine.declaration"
local dependencies = require "atlasrun.context.dependencies"
local embedded = require "atlasrun.native.embedded"
local errors = require "atlasrun.util.errors"
local evidence = require "atlasrun.engine.evidence"
local exporters = require "atlasrun.api.exporters"
local host = require "atlasrun.native.host"
local map = require "atlasrun.model.map"
local native_image = require "atlasrun.native.image"
local options = require "atlasrun.options"
local pipeline = require "atlasrun.engine.pipeline"
local registry = require "atlasrun.engine.registry"
local suggest = require "atlasrun.util.suggest"
local toolkit = require "atlasrun.api.toolkit"

require "atlasrun.api.frame_methods"
require "atlasrun.api.job_frames"
require "atlasrun.api.job_gpu"
require "atlasrun.api.job_layout"
require "atlasrun.api.job_output"
require "atlasrun.api.job_steps"
require "atlasrun.api.steps"

---@class atlasrun.exporters
---@field names fun(): string[]
---@field find fun(name: any): atlasrun.Exporter?
---@field defaults fun(name: string): table its options, when a script gives none

---@class atlasrun
---@field text atlasrun.text
---@field path atlasrun.path
---@field codec atlasrun.codec
---@field kernels atlasrun.kernels
---@field json atlasrun.json
---@field xml atlasrun.native.xml
---@field files atlasrun.files
---@field limits table<"side"|"pixels"|"frames"|"pieces"|"border"|"block"|"mipmaps"|"threads", integer>
---@field exporters atlasrun.exporters
local atlas = {
  text = toolkit.text,
  path = toolkit.path,
  codec = toolkit.codec,
  kernels = toolkit.kernels,
  json = toolkit.json,
  xml = toolkit.xml,
  files = require "atlasrun.api.files",
  limits = host.limits,
  exporters = { names = exporters.names, find = exporters.find, defaults = exporters.defaults },
}

---Of a frame in a clip, in milliseconds.
---@type number
atlas.default_duration = Clips.DEFAULT_DURATION

---A clip's `events` after its entries have moved, given its length before and the new position of each that stays.
---@type fun(events: atlasrun.Events?, length: integer, places: table<integer, integer>): atlasrun.Events?
atlas.moved_events = require("atlasrun.model.events").moved

---@type string
atlas.version = require "atlasrun.util.version"

---`atlas.pipeline "name" { ... }` checks the order of the steps, runs them, and returns the job.
---@type fun(name: string): fun(steps: atlasrun.options.pipeline): atlasrun.Job
atlas.pipeline = pipeline.named

---Defines a stage.
---@param declared atlasrun.StageDeclaration
---@return atlasrun.Stage
function atlas.stage(declared)
  return declaration.define(declared)
end

---Adds a format to `export`.
---@param declared atlasrun.Exporter
function atlas.exporter(declared)
  exporters.define(declared)
end

---Makes an image: clear, or from four bytes for each pixel.
---@type fun(width: integer, height: integer, bytes: string?): atlasrun.Image
atlas.image = native_image.new

---@type fun(value: any): boolean
atlas.is_image = native_image.is_image

---Declares a file or folder that the script reads itself, so that a change to it runs the script again.
---@param name string
---@return string # its absolute path
function atlas.depend(name)
  local absolute = options.convert("atlas.depend", { name = "path", type = "path" }, name)
  dependencies.add("path", absolute)
  return absolute
end

local LOAD_OPTIONS = options.declare("atlas.load_image", { toolkit.color_option })

---Reads a PNG, WebP or JPEG file, and declares it as `depend` does.
---@param name string
---@param given? { color: "srgb"|"stored"|nil } as for `images`
---@return atlasrun.Image
function atlas.load_image(name, given)
  if given ~= nil and type(given) ~= "table" then
    errors.raise('atlas.load_image takes a path and { color = "stored" }, not %s', options.show(given))
  end
  local color = options.read("atlas.load_image", LOAD_OPTIONS, given or {}).color
  return toolkit.codec.load({ atlas.depend(name) }, color)[1]
end

---One of the files that the built-in exporters hand out, such as "players/canvas.js".
---@param name string
---@return string
function atlas.asset(name)
  return type(name) == "string" and embedded.read(name)
    or errors.raise("there is no asset %s", options.show(name))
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

---A short digest in hexadecimal, as the map has for each page. Put it in a URL that must change with its file.
---@param bytes string
---@return string
function atlas.hash(bytes)
  return map.hash(options.convert("atlas.hash", { name = "bytes", type = "string" }, bytes))
end

---Stops the run with a message for its user and no traceback.
---@param message string with more arguments, a format for them
---@param ... any
---@return any never
function atlas.fail(message, ...)
  return errors.raise("%s", select("#", ...) > 0 and select(2, pcall(string.format, message, ...)) or message)
end

---Stops the run with exit status 1, because a check on the art has failed.
---@param message string
---@param pictures table<string, atlasrun.Image>? by file name; they are saved, and the message says where
---@return any never
function atlas.fail_check(message, pictures)
  pictures = pictures and options.convert("atlas.fail_check", { name = "pictures", type = "table" }, pictures)
  for name, picture in pairs(pictures or {}) do
    options.convert("atlas.fail_check", { name = tostring(name), type = "image" }, picture)
  end
  local saved = pictures and evidence.save(pictures) or {}
  return errors.raise_check("%s", table.concat({ tostring(message), table.unpack(saved) }, "\nsee "))
end

return setmetatable(atlas, {
  __index = function(_, name)
    local found = registry.find(name)
    if not found then
      local nearest = suggest.nearest(name, registry.names()) or suggest.nearest(name, suggest.keys(atlas))
      local hint = nearest and ("did you mean '%s'?"):format(nearest) or "`atlasrun help` lists them"
      errors.raise_at(errors.where(), "there is no stage '%s'; %s", name, hint)
    end
    return found
  end,
  __newindex = function(_, name, value)
    if type(value) ~= "table" and type(value) ~= "function" then -- a script may keep its own stages here
      local text = "setting atlas.%s does nothing; give it to a step, or to the pipeline beside its steps"
      errors.raise_at(errors.where(), text, name)
    end
    rawset(atlas, name, value)
  end,
})
