-- What some sample frames show of their backdrop and their alpha, and the steps that clean them.
local atlas = require "atlasrun.api"
local looks = require "atlasrun.cli.starter.looks"
local trials = require "atlasrun.cli.starter.trials"

---@class atlasrun.starter.Surface
---@field alpha boolean they came with pixels that are not solid
---@field backdrop integer? the shade that `key` measured, as 0xrrggbb
---@field pixel_art boolean
---@field haze integer? the alpha up to which pixels are dirt, if there is any
---@field images atlasrun.Image[] the samples, cleaned

local surface = {}

-- What `alpha_floor` clears by default is too faint to see.
local FAINT = 3
-- Faint pixels are a haze if they are this share of the ink; a soft edge has fewer.
local HAZE_SHARE = 0.05

---@param images atlasrun.Image[]
---@return integer
function surface.ink(images)
  local ink = 0
  for _, image in ipairs(images) do
    ink = ink + image:ink()
  end
  return ink
end

---@param job atlasrun.Job
---@return atlasrun.Image[]
local function images_of(job)
  local images = {}
  for index, frame in ipairs(job.frames) do
    images[index] = frame.image
  end
  return images
end

---@param samples atlasrun.Image[]
---@param clip string? if they come from one
---@param may_key boolean? false if the backdrop is known to be missing elsewhere
---@return atlasrun.starter.Surface
function surface.of(samples, clip, may_key)
  local found = { alpha = false, pixel_art = true, images = samples }
  local floor = FAINT
  for _, image in ipairs(samples) do
    found.alpha = found.alpha or looks.has_alpha(image)
    found.pixel_art = found.pixel_art and looks.is_pixel_art(image)
    floor = math.max(floor, looks.haze_at_edge(image))
  end
  local keyed = may_key ~= false and trials.on(samples, atlas.key {}, clip) or nil
  for _, frame in ipairs(keyed and keyed.frames or {}) do
    found.backdrop = found.backdrop or frame.backdrop
    found.pixel_art = found.pixel_art and not looks.is_soft(frame.image)
  end
  local before = found.backdrop and images_of(assert(keyed)) or samples
  found.images = images_of(assert(trials.on(before, atlas.alpha_floor { max = floor })))
  found.haze = surface.ink(found.images) < (1 - HAZE_SHARE) * surface.ink(before) and floor or nil
  return found
end

---@param found atlasrun.starter.Surface
---@return string # the end of a summary
function surface.describe(found)
  return (found.pixel_art and ", pixel art, " or ", ")
    .. (
      found.backdrop and ("on a backdrop of #%06x"):format(found.backdrop)
      or found.alpha and "with transparency"
      or "with no backdrop that can be keyed throughout"
    )
end

---@param draft atlasrun.starter.Draft
---@param found atlasrun.starter.Surface
---@param only string? the code that limits the steps to some frames
function surface.add_key(draft, found, only)
  local options = only and ("{ only = %s }"):format(only) or "{}"
  if found.backdrop then
    draft:add(true, "key " .. options, "removes the backdrop")
    draft:add(not found.pixel_art, "despill " .. options, "takes its tint off the edges")
  elseif not found.alpha then
    draft:add(false, 'key { color = "#ff00ff" }', "removes a backdrop of that colour")
  end
end

---@param draft atlasrun.starter.Draft
---@param haze integer?
---@param used any
function surface.add_floor(draft, haze, used)
  draft:add(used, ("alpha_floor { max = %d }"):format(haze or FAINT), "clears pixels too faint to see")
end

return surface
