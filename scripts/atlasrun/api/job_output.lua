-- A job's methods for what it writes and reports.
local codec = require "atlasrun.native.codec"
local errors = require "atlasrun.util.errors"
local jobs = require "atlasrun.model.job"
local layout = require "atlasrun.model.layout"
local memory = require "atlasrun.model.memory"
local options = require "atlasrun.options"
local path = require "atlasrun.util.path"
local pixels = require "atlasrun.native.pixels"
local proof = require "atlasrun.engine.proof"
local report = require "atlasrun.model.report"

---@class atlasrun.Job
local Job = jobs.methods

---What has been checked must not be open to a script's edits.
---@param files atlasrun.File[]
---@return atlasrun.File[]
local function copies_of(files)
  local copies = {}
  for index, file in ipairs(files) do
    copies[index] = { name = file.name, bytes = file.bytes, gpu = file.gpu }
  end
  return copies
end

---Adds a file below `out`, which is written with the rest or not at all.
---@param name string
---@param bytes string
function Job:add_file(name, bytes)
  local files = jobs.parts(self, "add_file").files
  name = type(name) == "string" and name:gsub("^%./", "") or name
  local problem = path.unfit_below(name)
  if problem then
    errors.raise("%s cannot name a file below `out`: %s; rename it", options.show(name), problem)
  elseif type(bytes) ~= "string" then
    local text = "the content of %s must be a string, not %s; for an image, use image:encode()"
    errors.raise(text, name, options.show(bytes))
  end
  files[#files + 1] = { name = name, bytes = bytes }
end

---@return atlasrun.File[] # those that have been added
function Job:files()
  return copies_of(jobs.parts(self, "files").files)
end

---Rebuilds every frame from the map and the encoded pages, and fails the run if one differs.
---@param tolerance number? the mean colour error that any one frame of a lossy page may have
---@return boolean # whether all are exact
function Job:verify(tolerance)
  local parts = jobs.parts(self, "verify")
  options.convert("job:verify", { name = "tolerance", type = "number", min = 0, max = 255 }, tolerance or 0)
  jobs.freeze(parts)
  local made = proof.make(parts, tolerance)
  return not made.loss and not next(made.gpu_losses)
end

---The atlas as it will be written, verified. No later step may change it.
---@return string map its text
---@return atlasrun.File[][] pages the files of each: those that the map names, and then any copies
function Job:atlas()
  local made, pages = proof.rely_on(jobs.parts(self, "atlas")), {}
  for index, files in ipairs(made.pages) do
    pages[index] = copies_of(files)
  end
  return made.text, pages
end

---Adds a copy of a page in another format, which must decode to the very pixels that were verified.
---@param page integer
---@param name string
---@param bytes string
function Job:add_page_file(page, name, bytes)
  local pages = proof.rely_on(jobs.parts(self, "add_page_file")).pages
  local files = pages[options.integer("job:add_page_file", "page", page, 1, #pages)]
  options.convert("job:add_page_file", { name = "bytes", type = "string" }, bytes)
  if not codec.decode(bytes):equals(codec.decode(files[1].bytes)) then
    errors.raise_check("%s does not decode to the pixels of %s", name, files[1].name)
  end
  self:add_file(name, bytes)
  files[#files + 1] = { name = name, bytes = bytes }
end

---Adds to a count on the running step's line in the report.
---@param label string what is counted, such as "pixels recoloured"
---@param amount number? 1 by default
function Job:count(label, amount)
  local log = jobs.parts(self, "count").log
  local countable = type(amount or 1) == "number" and math.abs(amount or 1) < 2 ^ 63
  if type(label) ~= "string" or not countable then
    errors.raise 'job:count takes a label and a number, as in job:count("pixels recoloured", 12)'
  end
  log:count(label, amount or 1)
end

---Adds the difference between two images to the running step's colour error. That is done unasked for a `frame` or
---`clip` stage.
---@param before atlasrun.Image
---@param after atlasrun.Image
function Job:count_error(before, after)
  options.convert("job:count_error", { name = "before", type = "image" }, before)
  options.convert("job:count_error", { name = "after", type = "image" }, after)
  jobs.parts(self, "count_error").log:count_error(pixels.solid_error(before, after))
end

---Says what the atlas took that a source has read, which the report shows beside the new one.
---@param bytes integer its pages, decoded
---@param file_bytes integer and as files
function Job:count_old_atlas(bytes, file_bytes)
  local log = jobs.parts(self, "count_old_atlas").log
  log.add_old_atlas(log.line or {}, {
    bytes = options.integer("job:count_old_atlas", "bytes", bytes, 0, 1 << 50),
    file_bytes = options.integer("job:count_old_atlas", "file_bytes", file_bytes, 0, 1 << 50),
  })
end

---Adds a line of text to the report.
---@param text string
function Job:note(text)
  jobs.parts(self, "note").log:note(tostring(text))
end

---Warns the user at once, even under --quiet, and in the report.
---@param text string
function Job:warn(text)
  jobs.parts(self, "warn").log:warn(tostring(text))
end

---What each clip takes of the decoded pages, as a run over its budget is told.
---@return atlasrun.ClipMemory[] # the largest first; none before the layout
function Job:memory_by_clip()
  local parts = jobs.parts(self, "memory_by_clip")
  return parts.reference and memory.by_clip(parts, memory.by_format(layout.check(parts).pages)[1].bytes) or {}
end

---What --report says of this pipeline, for the steps before the one that is running.
---@return table
function Job:report()
  local parts = jobs.parts(self, "report")
  local data = report.data_of(report.result_of(parts, (proof.last(parts))))
  for index, line in ipairs(parts.log.lines) do
    data.steps[index] = line ~= parts.log.line and data.steps[index] or nil
  end
  return data
end
