-- The reference: the frames as they stand at the first layout step, which `verify` holds the atlas to.
local codec = require "atlasrun.native.codec"
local errors = require "atlasrun.util.errors"
local frames = require "atlasrun.model.frame"
local native_image = require "atlasrun.native.image"
local native_job = require "atlasrun.native.job"
local pixels = require "atlasrun.native.pixels"
local states = require "atlasrun.model.state"

local reference = {}

---@param list atlasrun.Frame[]
local function check_names(list)
  local seen = {}
  for _, frame in ipairs(list) do
    frames.check_name("frame", frame.name)
    if seen[frame.name] then
      errors.raise("two frames are named '%s'; give one another name", frame.name)
    end
    seen[frame.name] = true
  end
end

---@param job atlasrun.Job
---@param index integer
---@param stored boolean
local function start_layout(job, index, stored)
  local frame = job.frames[index]
  local width, height = stored and frame.image.width or 0, stored and frame.image.height or 0
  frame.box = frame.box or { x = 0, y = 0, width = width, height = height }
  if stored and not frame.draws then
    table.insert(job.pieces, { frame = index, x = 0, y = 0, width = width, height = height })
    frame.draws = { { piece = #job.pieces, x = 0, y = 0, turn = 0 } }
  end
  frame.draws = frame.draws or {}
end

---What the library's own Lua relies on; native stages check the rest.
---@param job atlasrun.Job
function reference.check_lists(job)
  for _, name in ipairs { "name", "out" } do
    if type(job[name]) ~= "string" or job[name]:find "%z" then
      errors.raise("job.%s must be text with no NUL byte; correct the stage that set it", name)
    end
  end
  native_job.check_frames(job.frames)
  for _, frame in ipairs(job.frames) do
    if not getmetatable(frame) then -- a script put a plain table into the list
      frames.new(frame)
    end
  end
  for _, name in ipairs { "pieces", "pages", "clips" } do
    if type(job[name]) ~= "table" then
      errors.raise("job.%s must be a table, not %s; correct the stage that set it", name, type(job[name]))
    end
  end
end

---Takes the reference, unless that has been done, and starts each frame with ink as one piece. The reference
---holds shares of the buffers that no script can reach, so any later write to a frame copies its buffer first.
---@param job atlasrun.Job
function reference.freeze(job)
  local state = states[job]
  if state.reference then
    return
  end
  reference.check_lists(job)
  if #job.frames == 0 then
    errors.raise "there are no frames to lay out; start the pipeline with a source, such as atlas.images"
  end
  check_names(job.frames)
  local kept, images, visual = {}, {}, {}
  for index, frame in ipairs(job.frames) do
    if frame.data then
      frame.image = codec.stored(frame.image):copy() -- a visual frame may have the same handle
    else
      table.insert(visual, frame.image)
    end
    images[index] = frame.image
  end
  pixels.settle(visual)
  state.ink = 0
  for index, ink in ipairs(pixels.inks(images)) do
    local frame = job.frames[index]
    kept[index] = { name = frame.name, image = frame.image:copy(), data = frame.data }
    state.ink = state.ink + ink
    start_layout(job, index, ink > 0 or frame.data or false)
  end
  state.reference = kept
end

---The first frame that a step has changed since the reference was taken.
---@param job atlasrun.Job
---@return string? # its name
function reference.first_changed(job)
  for index, wanted in ipairs(states[job].reference or {}) do
    local frame = type(job.frames) == "table" and job.frames[index]
    local image = type(frame) == "table" and frame.name == wanted.name and frame.image
    if native_image.is_image(image) and not wanted.image:equals(image) then
      return wanted.name
    end
  end
end

---Drops the pieces that a script's own dicer left without a draw, so that they are not packed.
---@param job atlasrun.Job
function reference.drop_unused_pieces(job)
  native_job.check(job)
  local renumbered, kept = {}, 0
  for _, frame in ipairs(job.frames) do
    for _, draw in ipairs(frame.draws) do
      renumbered[draw.piece] = true
    end
  end
  for index = 1, #job.pieces do
    local piece = job.pieces[index]
    job.pieces[index] = nil
    if renumbered[index] then
      kept = kept + 1
      job.pieces[kept], renumbered[index] = piece, kept
    end
  end
  for _, frame in ipairs(job.frames) do
    local draws = {} -- new ones, as frames may share a draw's table
    for index, draw in ipairs(frame.draws) do
      draws[index] = { piece = renumbered[draw.piece], x = draw.x, y = draw.y, turn = draw.turn or 0 }
    end
    frame.draws = draws
  end
end

return reference
