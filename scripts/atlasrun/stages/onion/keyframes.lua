-- Each shift between neighbours is rounded to a pixel, and along a clip those errors add up to a drift of their
-- own. So each frame is also compared with a key frame, the first of its drawing, and follows the better match.
local drift = require "atlasrun.stages.onion.drift"

local keyframes = {}

local MOST_AHEAD = 16 -- frames that are measured at once, on all cores, before it is known that the key lasts

---@param chain atlasrun.Pair[] neighbours that have been registered, one after another
---@param corners atlasrun.Corners
---@param window integer?
---@return atlasrun.Pair[] # for each, its second frame against the key frame; the key is a later one if it is too unlike
local function against_keys(chain, corners, window)
  local found, key = {}, 1
  while #found < #chain do
    local ahead = {}
    for at = #found + 1, math.min(#chain, #found + math.min(#found + 2 - key, MOST_AHEAD)) do
      ahead[#ahead + 1] = { first = chain[key].first, second = chain[at].second, window = window }
    end
    drift.measure(ahead, corners)
    for _, pair in ipairs(ahead) do
      found[#found + 1] = pair
      if pair.verdict ~= "one drawing" then
        key = #found + 1
        break
      end
    end
  end
  return found
end

---@param chain atlasrun.Pair[]
---@param corners atlasrun.Corners
---@param window integer?
---@return table<atlasrun.Frame, atlasrun.Point> # how far each second frame is to move
function keyframes.corrections(chain, corners, window)
  local moves, carried = {}, { x = 0, y = 0 }
  for at, pair in ipairs(against_keys(chain, corners, window)) do
    local base = moves[pair.first] or { x = 0, y = 0 }
    if pair.miss < chain[at].miss then
      carried = { x = base.x + pair.shift.x, y = base.y + pair.shift.y }
    end
    moves[pair.second] = moves[pair.second] or carried
  end
  return moves
end

return keyframes
