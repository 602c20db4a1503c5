-- The search for a cycle: a pass over the video that keeps only thumbnails.
local Batch = require "atlasrun.footage.batch"
local native = require "atlasrun.native.cycle"

---@class atlasrun.footage.Cycle: atlasrun.Cycle
---@field from number seconds
---@field to number
---@field searched integer frames

---@param reader atlasrun.footage.Reader
---@param span atlasrun.footage.Span
---@return atlasrun.footage.Cycle?
return function(reader, span)
  local thumbnails <close> = native.search()
  local times, ending = {}, 0
  reader:pass(span, Batch.usual_size, function(shots)
    local images = {}
    for index, shot in ipairs(shots) do
      images[index], times[#times + 1], ending = shot.image, shot.start, shot.start + shot.duration
    end
    thumbnails:add(images)
  end)
  local found = thumbnails:find() --[[@as atlasrun.footage.Cycle?]]
  if found then
    found.from, found.to, found.searched =
      times[found.first], times[found.first + found.length] or ending, #times
  end
  return found
end
