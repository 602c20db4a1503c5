-- Which frames of a video a first script keeps: its best loop, if it has one, within a share of memory.

---@class atlasrun.starter.Span
---@field loop atlasrun.footage.Loop? without one, all frames are kept
---@field max number? seconds, by which the search for the loop is bounded
---@field to number? seconds, where the search or else the video is cut short
---@field fps integer?
---@field frames integer

local spans = {}

-- Seconds of a video that are searched for a loop.
local SEARCHED = 60
-- Frames a second: games gain nothing from more than the first, and motion breaks up under the second.
local MOST_FPS, LEAST_FPS = 30, 12

---@param take atlasrun.starter.Take
---@param fps integer?
---@param max number?
---@return atlasrun.starter.Span?
local function best_loop(take, fps, max)
  local to = take.duration > SEARCHED and SEARCHED or nil
  local wish = { to = to, fps = fps, max = max }
  local loop = take.video:find_loops(wish)[1]
  if loop and loop.closes == "morph" and loop.morph then -- the script will search with that morph
    wish.morph = loop.morph.frames
    loop = take.video:find_loops(wish)[1]
  end
  if loop and loop.returns and loop.closes then
    local frames = fps and math.ceil((loop.to - loop.from) * fps) or loop.length
    return { loop = loop, to = to, fps = fps, max = max, frames = frames }
  end
end

---@param take atlasrun.starter.Take
---@param fps integer?
---@return atlasrun.starter.Span
function spans.whole(take, fps)
  return { fps = fps, frames = fps and math.ceil(take.duration * fps) or take.frames }
end

---A rate that takes every second, third or later frame, so that the motion stays even.
---@param take atlasrun.starter.Take
---@param least number
---@return integer? # nil for its own
local function thinned(take, least)
  local step = math.floor(take.fps / least + 0.05)
  return step > 1 and math.floor(take.fps / step + 0.5) or nil
end

---A file that plays once is no loop, and one that was made as an animation is its author's loop.
---@param take atlasrun.starter.Take
---@return atlasrun.starter.Span # whatever memory that takes
function spans.best(take)
  local fps = not take.is_animation and take.fps > MOST_FPS + 1 and thinned(take, MOST_FPS * 0.8) or nil
  return take.video.loop and not take.is_animation and best_loop(take, fps) or spans.whole(take, fps)
end

---A shorter loop is better than a lower frame rate, but an action that is no loop stays whole.
---@param take atlasrun.starter.Take
---@param best atlasrun.starter.Span
---@param most number frames
---@return atlasrun.starter.Span # it may still have more
function spans.within(take, best, most)
  if best.frames <= most or take.is_animation then
    return best
  end
  local slow = thinned(take, LEAST_FPS) or best.fps
  if not best.loop then
    return spans.whole(take, slow)
  end
  local function shorter(fps)
    local max = math.floor(10 * most / (fps or take.fps)) / 10
    return max >= 1 and best_loop(take, fps, max)
  end
  return shorter(best.fps) or slow ~= best.fps and (shorter(slow) or best_loop(take, slow)) or best
end

return spans
