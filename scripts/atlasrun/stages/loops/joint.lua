-- What each of a morph's frames is made of. The last N frames of a clip should repeat its first N. Where the clip
-- plainly comes round sooner or later than that, joining those would change the action's speed and smear its limbs.
local atlas = require "atlasrun.api"

---A frame of the clip, or a picture between two.
---@class atlasrun.MorphBlend
---@field head integer
---@field tail? integer the frame one period later
---@field time? number from 0, the tail, to 1, the head
---@field duration number

local joint = {}

-- Of a long clip, this many frames at either end are compared, beside those of the morph.
local CONTEXT = 100
-- Of jump over the step at its place: up to the first a cut does not show, and up to the second it is only a pop.
local SEAMLESS, MEETS = 0.75, 1.5
-- The frames that the morph would join must lie this many times as far apart as those of another period.
local PLAINLY = 2

---@param frames atlasrun.Frame[]
---@param overlap integer
---@return atlasrun.Image[]
local function ends_of(frames, overlap)
  local images, kept = {}, math.min(2 * overlap + CONTEXT, 1500)
  for at, frame in ipairs(frames) do
    images[#images + 1] = (at <= kept or at > #frames - kept) and frame.image or nil
  end
  return images
end

---How many of the clip's last frames repeat its first ones, unless that is not plainly other than `overlap`.
---@param frames atlasrun.Frame[]
---@param overlap integer
---@return integer spare
---@return boolean? # a cut there does not show
function joint.spare_frames(frames, overlap)
  local thumbnails <close> = atlas.kernels.thumbnails()
  local images, times, none = ends_of(frames, overlap), { 0 }, {}
  for at = 1, #images do
    times[at + 1], none[at] = at, 0
  end
  thumbnails:add(images)
  local asked, best, least = thumbnails:lag_distance(1, overlap, #images - overlap), nil, MEETS
  for _, span in ipairs(thumbnails:spans(times, none, #images - overlap - overlap // 2, #images)) do
    local ratio = span.cut.jump / span.cut.unseen
    if span.returns and ratio <= MEETS and asked > math.max(PLAINLY * span.echo, span.step) then
      if not best or span.echo < best.echo then
        best, least = span, ratio
      end
    end
  end
  return best and #images - best.length or overlap, least <= SEAMLESS
end

---The first `overlap` frames of the closed loop. They stand for all that lies between the frames that stay, and last
---as long as that did.
---@param durations number[] of the whole clip
---@param overlap integer
---@param spare integer
---@param is_seamless boolean?
---@return atlasrun.MorphBlend[]
function joint.blends(durations, overlap, spare, is_seamless)
  local count, period = #durations, #durations - spare
  local blends, joined, places, shares = {}, {}, {}, {}
  for index = 1, overlap + 1 do -- places count on beyond the clip's end, into its next round
    places[index] = count - overlap + 1 + (index - 1) * (2 * overlap - spare) // overlap
    shares[places[index]] = (shares[places[index]] or 0) + 1
  end
  for index = 1, overlap do
    local place, duration = places[index], 0
    for at = place, math.max(places[index + 1] - 1, place) do
      duration = duration + durations[at > period and at - period or at] / shares[place]
    end
    blends[index] = { head = place > period and place - period or place, duration = duration }
    if place > period and place <= count then
      blends[index].tail, joined[#joined + 1] = place, blends[index]
    end
  end
  for index = 1, (joined[1] or is_seamless) and 0 or overlap do
    if places[index] >= count and not joined[1] then -- no frame has a repeat, so one is made from its neighbours
      joined[1], blends[index].tail, blends[index].head =
        blends[index], places[index] - 1, places[index] + 1 - period
    end
  end
  for index, blend in ipairs(joined) do
    blend.time = index / (#joined + 1)
  end
  return blends
end

return joint
