-- The job: what a pipeline's steps work on. It is plain tables, which a script may read and write.
local blame = require "atlasrun.model.diagnose"
local codec = require "atlasrun.native.codec"
local console = require "atlasrun.context.console"
local errors = require "atlasrun.util.errors"
local frames = require "atlasrun.model.frame"
local host = require "atlasrun.native.host"
local options = require "atlasrun.options"
local path = require "atlasrun.util.path"
local reference = require "atlasrun.model.reference"
local states = require "atlasrun.model.state"

---@class atlasrun.Clip
---@field frames (atlasrun.Frame|integer)[] frames, or their indices in job.frames; one may come several times
---@field durations number[] milliseconds, one for each entry of `frames`
---@field loop boolean

---@class atlasrun.Piece: atlasrun.Rect a view of a frame's cell
---@field frame integer an index into job.frames
---@field page integer? an index into job.pages, from `pack` on
---@field page_x integer? its corner on the page, inside the border
---@field page_y integer?
---@field turn integer? applied to its pixels to store them

---@class atlasrun.Page
---@field image atlasrun.Image
---@field border integer
---@field bled boolean?
---@field data boolean?
---@field format "webp"|"png"|"jpeg"|nil set before `encode`, it overrides that stage's
---@field quality integer? likewise; nil for lossless
---@field bytes string? the encoded file

---@class atlasrun.FrameSpec
---@field name string
---@field image atlasrun.Image
---@field clip string? a clip to join, which is made if need be
---@field duration number? milliseconds in that clip; by default as its last frame, or a 24th of a second
---@field loop boolean? whether that clip loops
---@field pivot number[]?
---@field data boolean?
---@field alone boolean?
---@field format string?
---@field quality integer?

---@class atlasrun.Job
---@field name string the pipeline's
---@field out string absolute
---@field write boolean
---@field border integer
---@field edge "clear"|"extend" what `bleed` will take to lie beyond a cell
---@field max_size integer? the longest side of a page that `pack` will make
---@field frames atlasrun.Frame[]
---@field clips table<string, atlasrun.Clip>
---@field pieces atlasrun.Piece[]
---@field pages atlasrun.Page[]
---@field stats atlasrun.Stats
local Job = {}

local job = { DEFAULT_DURATION = 1000 / 24 }

local metatable = { __name = "atlasrun.job" }

function metatable.__index(self, key)
  if key == "stats" then -- while steps still run, they are counted on demand
    return blame.guarded(require("atlasrun.model.stats").count)(self)
  end
  return Job[key]
end

local FRAME_SPEC = options.declare("job:add_frame", {
  { name = "name", type = "string", required = true },
  { name = "image", type = "image", required = true },
  { name = "clip", type = "string" },
  { name = "duration", type = "number", min = 0 },
  { name = "loop", type = "boolean" },
  { name = "pivot", type = "point" },
  { name = "data", type = "boolean" },
  { name = "alone", type = "boolean" },
  { name = "format", choices = codec.format_names },
  { name = "quality", type = "integer", min = 0, max = 100 },
})

---@param fields { name: string, out: string, write: boolean, border: integer }
---@return atlasrun.Job
function job.new(fields)
  local self = setmetatable(fields --[[@as table]], metatable)
  self.frames, self.clips, self.pieces, self.pages = {}, {}, {}, {}
  states[self] = {
    names = {},
    added = 0,
    serials = setmetatable({}, { __mode = "k" }),
    holders = setmetatable({}, { __mode = "k" }),
    private_images = setmetatable({}, { __mode = "k" }),
    files = {},
    read = { files = 0, bytes = 0 },
    lines = {},
    notes = {},
    warnings = {},
    done = {},
  }
  return self
end

---@param value any
---@return boolean
function job.is_job(value)
  return states[value or false] ~= nil
end

---@param self any
---@param method string
---@return atlasrun.JobState
local function state_of(self, method)
  return states[self or false]
    or errors.raise("%s is a method of a job; write job:%s, with a colon", method, method)
end

---@param self any
---@param method string
---@return atlasrun.JobState
local function unfrozen_state(self, method)
  local state = state_of(self, method)
  if state.reference then
    errors.raise(
      "job:%s comes too late: frames are fixed from the first layout step on; move it before that",
      method
    )
  end
  return state
end

---@param list any[]
---@param wanted any
---@return integer?
local function index_in(list, wanted)
  for index = #list, 1, -1 do
    if list[index] == wanted then
      return index
    end
  end
end

---Adds a frame whose fields are known to be of the right types.
---@param self atlasrun.Job
---@param spec atlasrun.FrameSpec
---@return atlasrun.Frame
function job.append(self, spec)
  local state = unfrozen_state(self, "add_frame")
  frames.check_name("frame", spec.name)
  local namesake, holder = state.names[spec.name], state.holders[spec.image]
  if namesake and namesake.name == spec.name and index_in(self.frames, namesake) then
    local remedy = spec.data and "give one another `name`"
      or "give one another name, or its source another `clip`"
    errors.raise("two frames are named '%s'; %s", spec.name, remedy)
  elseif #self.frames >= host.limits.frames then
    errors.raise(
      "there would be more than the limit of %d frames; split them between pipelines",
      host.limits.frames
    )
  end
  local frame = frames.new {
    name = spec.name,
    image = holder and spec.image:copy() or spec.image,
    clip = spec.clip,
    pivot = spec.pivot and { spec.pivot[1], spec.pivot[2] },
    data = spec.data,
    alone = spec.alone,
    format = spec.format,
    quality = spec.quality,
  }
  if spec.clip then
    frames.check_name("clip", spec.clip)
    local clip = self.clips[spec.clip] or { frames = {}, durations = {}, loop = true }
    local last = #clip.frames
    clip.frames[last + 1] = frame
    clip.durations[last + 1] = spec.duration or clip.durations[last] or job.DEFAULT_DURATION
    if spec.loop ~= nil then
      clip.loop = spec.loop
    end
    self.clips[spec.clip] = clip
  end
  table.insert(self.frames, frame)
  state.added = state.added + 1
  state.names[frame.name], state.holders[frame.image], state.serials[frame] = frame, frame, state.added
  return frame
end

---@param spec atlasrun.FrameSpec
---@return atlasrun.Frame
function Job:add_frame(spec)
  state_of(self, "add_frame")
  if type(spec) ~= "table" then
    errors.raise("job:add_frame takes { name =, image =, clip = }, not %s", options.show(spec))
  end
  local given = options.read("job:add_frame", FRAME_SPEC, spec)
  given.image = given.data and given.image and codec.stored(given.image) or given.image
  return job.append(self, options.complete("job:add_frame", FRAME_SPEC, given))
end

---Takes a frame out of the job and out of every clip.
---@param which integer|atlasrun.Frame
---@return atlasrun.Frame
function Job:remove_frame(which)
  local state = unfrozen_state(self, "remove_frame")
  local index =
    options.integer("job:remove_frame", "index", index_in(self.frames, which) or which, 1, #self.frames)
  local frame = self.frames[index]
  for name, clip in pairs(self.clips) do
    for at = #clip.frames, 1, -1 do
      clip.frames[at] = self.frames[clip.frames[at]] or clip.frames[at] -- an index would go stale
      if clip.frames[at] == frame then
        table.remove(clip.frames, at)
        table.remove(clip.durations, math.min(at, #clip.durations + 1))
      end
    end
    if not clip.frames[1] then
      self.clips[name] = nil
    end
  end
  state.names[frame.name], state.holders[frame.image], state.serials[frame] = nil, nil, false
  return table.remove(self.frames, index)
end

---Adds a file below `out`, which is written with the rest or not at all.
---@param name string
---@param bytes string
function Job:add_file(name, bytes)
  local state = state_of(self, "add_file")
  name = type(name) == "string" and name:gsub("^%./", "") or name
  local problem = path.unfit_below(name)
  if problem then
    errors.raise("%s cannot name a file below `out`: %s; rename it", options.show(name), problem)
  elseif type(bytes) ~= "string" then
    errors.raise(
      "the content of %s must be a string, not %s; for an image, use image:encode()",
      name,
      options.show(bytes)
    )
  end
  state.files[#state.files + 1] = { name = name, bytes = bytes }
end

---Cuts a piece from a frame, and draws it there. Empty the frame's `draws` first, to replace its old pieces.
---@param index integer the frame's
---@param x integer
---@param y integer
---@param width integer
---@param height integer
---@return integer # the piece's index
function Job:add_piece(index, x, y, width, height)
  state_of(self, "add_piece")
  reference.freeze(self)
  local frame = self.frames[options.integer("job:add_piece", "frame", index, 1, #self.frames)]
  x = options.integer("job:add_piece", "x", x, 0, frame.image.width - 1)
  y = options.integer("job:add_piece", "y", y, 0, frame.image.height - 1)
  width = options.integer("job:add_piece", "width", width, 1, frame.image.width - x)
  height = options.integer("job:add_piece", "height", height, 1, frame.image.height - y)
  table.insert(self.pieces, { frame = index, x = x, y = y, width = width, height = height })
  table.insert(frame.draws, { piece = #self.pieces, x = x, y = y, turn = 0 })
  return #self.pieces
end

---@param width integer
---@param height integer
---@return integer # the new, clear page's index
function Job:add_page(width, height)
  state_of(self, "add_page")
  reference.freeze(self)
  width = options.integer("job:add_page", "width", width, 1, host.limits.side)
  height = options.integer("job:add_page", "height", height, 1, host.limits.side)
  table.insert(
    self.pages,
    { image = require("atlasrun.native.image").new(width, height), border = self.border }
  )
  return #self.pages
end

---Puts a piece on a page, and copies its pixels there. Leave `border` pixels free all round it.
---@param piece atlasrun.Piece
---@param page integer
---@param x integer
---@param y integer
---@param turn integer? 5 stores it turned clockwise, 6 anticlockwise
function Job:place(piece, page, x, y, turn)
  state_of(self, "place")
  local frame = type(piece) == "table" and self.frames[piece.frame]
  if not frame then
    return errors.raise("job:place takes an entry of job.pieces first, not %s", options.show(piece))
  end
  page = options.integer("job:place", "page", page, 1, #self.pages)
  local target = self.pages[page]
  x = options.integer("job:place", "x", x, 0, target.image.width - 1)
  y = options.integer("job:place", "y", y, 0, target.image.height - 1)
  turn = options.integer("job:place", "turn", turn or 0, 0, 7)
  target.image:paste(frame.image, x, y, piece.x, piece.y, piece.width, piece.height, turn)
  piece.page, piece.page_x, piece.page_y, piece.turn = page, x, y, turn
  target.data = target.data or frame.data
end

---Adds to a count on the running step's line in the report.
---@param label string what is counted, such as "pixels recoloured"
---@param amount number? 1 by default
function Job:count(label, amount)
  local line = state_of(self, "count").line
  local countable = type(amount or 1) == "number" and math.abs(amount or 1) < 2 ^ 63
  if type(label) ~= "string" or not countable then
    errors.raise 'job:count takes a label and a number, as in job:count("pixels recoloured", 12)'
  elseif line then
    if not line.counts[label] then
      table.insert(line.labels, label)
    end
    line.counts[label] = (line.counts[label] or 0) + (amount or 1)
  end
end

---Adds a line of text to the report.
---@param text string
function Job:note(text)
  table.insert(state_of(self, "note").notes, tostring(text))
end

---Warns the user at once, even under --quiet, and in the report.
---@param text string
function Job:warn(text)
  table.insert(state_of(self, "warn").warnings, tostring(text))
  console.warn(("%s: %s"):format(self.name, text))
end

for name, method in pairs(Job) do
  Job[name] = blame.guarded(method)
end

return job
