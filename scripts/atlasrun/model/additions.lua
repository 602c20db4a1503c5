-- Adds frames to a job and takes them out, with its clips kept in step.
local errors = require "atlasrun.util.errors"
local frames = require "atlasrun.model.frame"
local images = require "atlasrun.model.images"
local names = require "atlasrun.model.names"
local options = require "atlasrun.options"
local suggest = require "atlasrun.util.suggest"

---Besides these, it takes any field of a frame.
---@class atlasrun.FrameSpec
---@field name string
---@field image atlasrun.Image? it may be left out with `from`
---@field from atlasrun.Frame? a frame whose fields it starts with, a script's own included, but not its clips
---@field clip string? a clip to join, which is made if need be
---@field duration number? milliseconds in that clip; by default as its last frame, or a 24th of a second
---@field loop boolean? whether that clip loops
---@field last boolean? from a stream: the source has no more frames for that clip
---@field pivot number[]?
---@field data boolean?
---@field [string] any

local additions = {}

local OWNER = "job:add_frame"
local OWN = {
  from = { name = "from", type = "table" },
  clip = { name = "clip", type = "string" },
  duration = { name = "duration", type = "number", min = 0, max = 1e11 },
  last = { name = "last", type = "boolean" },
  loop = { name = "loop", type = "boolean" },
}
local KNOWN = table.move(frames.NAMES, 1, #frames.NAMES, 6, suggest.keys(OWN))

---@param parts atlasrun.JobParts
---@param what string
function additions.check_unfixed(parts, what)
  if parts.reference then
    errors.raise(
      "%s comes too late: frames are fixed from the first layout step on; move it before that",
      what
    )
  end
end

---@param spec any
local function check(spec)
  if type(spec) ~= "table" or frames.is_frame(spec) then
    errors.raise(
      "%s takes { name =, image =, clip = } or { name =, from = }, not %s",
      OWNER,
      options.show(spec)
    )
  end
  for key, value in pairs(spec) do
    if OWN[key] then
      options.convert(OWNER, OWN[key], value)
    elseif not frames.is_field(key) then
      errors.raise("%s has no option '%s'; %s", OWNER, key, suggest.hint(key, KNOWN, "options"))
    end
  end
  if spec.from ~= nil and not frames.is_frame(spec.from) then
    errors.raise("%s: 'from' must be a frame, not %s", OWNER, options.show(spec.from))
  elseif spec.name == nil or not (spec.image or spec.from) then
    errors.raise("%s needs '%s'", OWNER, spec.name == nil and "name" or "image")
  end
end

---@param parts atlasrun.JobParts
---@param spec atlasrun.FrameSpec
---@param given boolean? nobody else will use its image
---@return atlasrun.Frame
function additions.add(parts, spec, given)
  additions.check_unfixed(parts, OWNER)
  check(spec)
  local frame = spec.from and frames.copy(spec.from) or frames.new()
  for _, field in ipairs(frames.NAMES) do
    if spec[field] ~= nil then
      frame[field] = spec[field]
    end
  end
  if given then
    images.give(frames.fields(frame), frame.image)
  end
  images.restore_data(frames.fields(frame))
  local clip = spec.clip and names.checked("clip", spec.clip)
  parts.roster:add(frame)
  if clip then
    parts.clips:append(clip, frame, spec.duration, spec.loop)
  end
  return frame
end

---@param parts atlasrun.JobParts
---@param index integer
---@return atlasrun.Frame
function additions.remove(parts, index)
  parts.clips:drop(parts.roster.list[index])
  return parts.roster:remove(index)
end

return additions
