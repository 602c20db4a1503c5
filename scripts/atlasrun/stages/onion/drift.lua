-- The drift between neighbouring frames: the shift at which their inked areas miss each other least.
local atlas = require "atlasrun.api"
local marks = require "atlasrun.stages.onion.marks"

---@class atlasrun.Reel the frames of a clip that a step works on
---@field name string
---@field frames atlasrun.Frame[]
---@field loop boolean

---@alias atlasrun.Verdict "one drawing"|"in doubt"|"two drawings"|"unrelated"|"empty"

---@class atlasrun.Pair
---@field first atlasrun.Frame
---@field second atlasrun.Frame
---@field clip string?
---@field seam boolean? from a looping clip's last frame to its first
---@field window integer?
---@field shift atlasrun.Point how far the second must move to lie best on the first
---@field corner atlasrun.Point where its top-left corner is then, from the first's
---@field miss number the ink that lies on no ink there, as a share of all
---@field verdict atlasrun.Verdict

local drift = { ANYWHERE = 1 << 28 }

local ONE_DRAWING, TWO_DRAWINGS, UNRELATED = 0.15, 0.2, 0.6

---@param job atlasrun.Job
---@param only string|string[]|nil
---@return atlasrun.Reel[]
function drift.reels(job, only)
  local selects, reels = atlas.text.matcher(only or "*"), {}
  for _, name in ipairs(job:clip_names()) do
    local clip, frames = assert(job:clip(name)), {}
    for _, frame in ipairs(clip.frames) do
      frames[#frames + 1] = not frame.data and selects(frame.name) and frame or nil
    end
    reels[#reels + 1] = frames[1] and { name = name, frames = frames, loop = clip.loop } or nil
  end
  return reels
end

---Each frame with the next, not yet measured.
---@param reels atlasrun.Reel[]
---@return atlasrun.Pair[]
function drift.neighbours(reels)
  local list = {}
  for _, reel in ipairs(reels) do
    local frames = reel.frames
    for index = 2, #frames do
      list[#list + 1] = { first = frames[index - 1], second = frames[index], clip = reel.name }
    end
    if reel.loop and #frames > 2 then
      list[#list + 1] = { first = frames[#frames], second = frames[1], clip = reel.name, seam = true }
    end
  end
  return list
end

---@param miss number
---@return atlasrun.Verdict
local function verdict_of(miss)
  return miss <= ONE_DRAWING and "one drawing"
    or miss < TWO_DRAWINGS and "in doubt"
    or miss < UNRELATED and "two drawings"
    or "unrelated"
end

---Whether frames with that much ink could be one drawing at any shift.
---@param a integer
---@param b integer
---@return boolean
function drift.may_be_one(a, b)
  return math.abs(a - b) / (a + b) <= ONE_DRAWING
end

---Fills in each pair's figures.
---@param list atlasrun.Pair[]
---@param corners atlasrun.Corners
function drift.measure(list, corners)
  local searches = {}
  for index, pair in ipairs(list) do
    local a, b = corners[pair.first], corners[pair.second]
    searches[index] = {
      fixed = pair.first.image,
      moving = pair.second.image,
      x = b.x - a.x,
      y = b.y - a.y,
      window = pair.window or drift.ANYWHERE,
    }
  end
  for index, best in ipairs(atlas.kernels.shape.overlaps(searches)) do
    local pair, search = list[index], searches[index]
    local a, b = search.fixed:ink(), search.moving:ink()
    pair.corner, pair.shift = { x = best.x, y = best.y }, { x = best.x - search.x, y = best.y - search.y }
    pair.miss = (a + b - 2 * best.score) / math.max(a + b, 1)
    pair.verdict = math.min(a, b) == 0 and "empty" or verdict_of(pair.miss)
  end
end

---@param pair atlasrun.Pair
---@return boolean
function drift.drifts(pair)
  return pair.verdict == "one drawing" and (pair.shift.x ~= 0 or pair.shift.y ~= 0)
end

---@param pair atlasrun.Pair
---@param outcome string? what follows from the verdict
---@return string
function drift.describe(pair, outcome)
  local names = ("%s: %s -> %s%s"):format(
    pair.clip,
    pair.first.name,
    pair.second.name,
    pair.seam and " (loop)" or ""
  )
  if pair.verdict == "empty" then
    return names .. ": a frame is empty, so there is nothing to compare"
  end
  local shift, corner = pair.shift, pair.corner
  return ("%s: shift (%d, %d), miss %.3f, %s%s%s"):format(
    names,
    shift.x,
    shift.y,
    pair.miss,
    pair.verdict,
    outcome and ", " .. outcome or "",
    (corner.x ~= shift.x or corner.y ~= shift.y)
        and ("; corner to corner (%d, %d)"):format(corner.x, corner.y)
      or ""
  )
end

---Warns once a job of each clip with unrelated neighbours. A clip's two ends need have nothing in common, since
---clips loop unless they are told not to.
---@param job atlasrun.Job
---@param list atlasrun.Pair[]
function drift.warn_of_unrelated(job, list)
  local warned = {}
  for _, pair in ipairs(list) do
    warned[pair.clip] = warned[pair.clip] or marks.of(pair.second).unrelated
  end
  for _, pair in ipairs(list) do
    if pair.verdict == "unrelated" and not pair.seam and not warned[pair.clip] then
      warned[pair.clip], marks.of(pair.second).unrelated = true, true
      job:warn(
        ("the frame list of clip '%s' looks wrong: %s and %s are unrelated (miss %.3f); check its frames and their order"):format(
          pair.clip,
          pair.first.name,
          pair.second.name,
          pair.miss
        )
      )
    end
  end
end

---Warns if no clip has two frames, which is what files with unnumbered names give.
---@param job atlasrun.Job
---@param list atlasrun.Pair[]
---@param stage string
function drift.warn_if_none(job, list, stage)
  if #list == 0 then
    job:warn(
      stage .. ": no clip has two frames to compare; give the source a `clip`, or check the step's `only`"
    )
  end
end

return drift
