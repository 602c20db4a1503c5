-- `cycle = true`: a first pass over the video that keeps only thumbnails, and what the user is told of it.
local native = require "atlasrun.native.cycle"

local cycle = {}

local BATCH_PIXELS = 1 << 22

-- A seam this many times the usual step between frames shows as a jump.
local JUMP = 2

---@param outlook atlasrun.footage.Outlook
---@return integer
local function batch_of(outlook)
  return math.max(2, math.min(BATCH_PIXELS // (outlook.width * outlook.height), 64))
end

---@param video atlasrun.Footage
---@param span atlasrun.footage.Span
---@return atlasrun.Cycle?
---@return number[] times when each frame starts, and then when the last ends
local function search(video, span)
  local thumbnails <close> = native.search()
  local times, ending = {}, 0
  video:read(span, batch_of, function(shots)
    local images = {}
    for index, shot in ipairs(shots) do
      images[index], times[#times + 1], ending = shot.image, shot.start, shot.start + shot.duration
    end
    thumbnails:add(images)
  end)
  times[#times + 1] = ending
  return thumbnails:find(), times
end

---@param found atlasrun.Cycle
---@param count integer the frames that were searched
---@param from number
---@param to number
---@return string
local function describe(found, count, from, to)
  local errors = "seam error %.2f, beside %.2f between neighbours"
  if found.length == count then
    return ("all %d frames are one cycle; from the last to the first, " .. errors):format(
      count,
      found.seam,
      found.step
    )
  end
  local frames = ("%d frames, %d to %d of %d"):format(
    found.length,
    found.first,
    found.first + found.length - 1,
    count
  )
  return ("a cycle of %s (from = %.3f, to = %.3f); " .. errors):format(
    frames,
    from,
    to,
    found.seam,
    found.step
  )
end

---@param job atlasrun.Job
---@param video atlasrun.Footage
---@param span atlasrun.footage.Span
---@return atlasrun.footage.Span span of the best cycle within it; unchanged if there is none
function cycle.narrow(job, video, span)
  local found, times = search(video, span)
  local name, count = video.container.name, #times - 1
  if not found then
    job:warn(
      ("no cycle found in %s: its motion never comes back to where it was, so all of it is kept; "):format(
        name
      ) .. "choose a span with `from` and `to`, or leave `cycle` out"
    )
    return span
  end
  local from, to = times[found.first], times[found.first + found.length]
  job:note(("%s: %s"):format(name, describe(found, count, from, to)))
  if found.seam > JUMP * found.step then
    job:warn(
      ("the best cycle in %s does not close well, and will jump at its seam; try other footage"):format(name)
    )
  end
  return { from = from, to = to }
end

return cycle
