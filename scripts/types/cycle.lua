---@meta atlasrun.native.cycle

---How some frames meet those one period later. Distances are mean differences, out of 255, where the picture moves.
---@class atlasrun.Joint
---@field first integer
---@field overlap integer how many frames a morph would join; 0 for a plain cut
---@field jump number in the part of the picture where it shows most
---@field unseen number the jump that the motion would hide there
---@field gap number over all that moves

---@class atlasrun.Span
---@field length integer
---@field cut atlasrun.Joint
---@field morph? atlasrun.Joint round the cut, if the clip has room for it
---@field reach number the greatest distance from its first frame
---@field step number between neighbours, on average
---@field echo number to the repeat before or after it, as far as the clip has one
---@field echoes boolean the clip has at least half of such a repeat
---@field returns boolean it comes back to its first pose, moving the same way

---A thumbnail of each frame of a clip. It can be closed.
---@class atlasrun.Thumbnails
local Thumbnails = {}

---Not after a comparison, unless `forget` was called since.
---@param images atlasrun.Image[]
function Thumbnails:add(images) end

---Drops the first frames.
---@param count integer
function Thumbnails:forget(count) end

---For each length, the spans that close best in different parts of the clip.
---@param times number[] when each frame starts, and the last one ends
---@param overlaps integer[] for each length, the frames that a morph would join
---@param shortest number in the unit of the times
---@param longest number
---@return atlasrun.Span[]
function Thumbnails:spans(times, overlaps, shortest, longest) end

---The mean distance from each of those frames to the one `lag` later, if there is one.
---@param first integer
---@param last integer
---@param lag integer
---@return number
function Thumbnails:lag_distance(first, last, lag) end

---For each frame, the other clip's nearest: how far `apart` they are, as a part of the mean distance between the two
---clips' frames, and the `ratio` of a cut's jump to what passes unseen.
---@param other atlasrun.Thumbnails
---@return { frame: integer, apart: number, ratio: number }[]? # nil if the pictures differ in shape
function Thumbnails:nearest(other) end

---@return atlasrun.footage.Crop
function Thumbnails:moving_part() end

---@class atlasrun.native.cycle
---@field thumbnails fun(): atlasrun.Thumbnails
---@field most_frames integer that thumbnails hold
local cycle = {}

return cycle
