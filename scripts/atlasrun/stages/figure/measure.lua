-- The figures of a list of frames, and the robust averages by which a clip is judged.
local atlas = require "atlasrun.api"

local measure = {}

local AT_ONCE = 64 -- frames; each figure comes with its columns, which need not all be held

---@generic T
---@param frames atlasrun.Frame[]
---@param read fun(figure: atlasrun.Figure, frame: atlasrun.Frame): T
---@param with_silhouettes boolean?
---@return T[] # for the frames that are not empty
function measure.each(frames, read, with_silhouettes)
  local results = {}
  for first = 1, #frames, AT_ONCE do
    local images = {}
    for index = first, math.min(first + AT_ONCE - 1, #frames) do
      images[#images + 1] = frames[index].image
    end
    for at, figure in ipairs(atlas.kernels.figures(images, with_silhouettes)) do
      results[#results + 1] = figure and read(figure, frames[first + at - 1]) or nil
    end
  end
  return results
end

---@param frames atlasrun.Frame[]
---@param count integer
---@return atlasrun.Frame[] # the first so many that are not empty
function measure.first_inked(frames, count)
  local list = {}
  for _, frame in ipairs(frames) do
    list[#list + 1] = #list < count and frame.image:ink_box() and frame or nil
  end
  return list
end

---@param values number[] they are sorted in place
---@return number # of an even number of values, the lower of the middle two; nil of none
function measure.median(values)
  table.sort(values)
  return values[(#values + 1) // 2]
end

---The mean of the middle half. Unlike the median, it lies between two values that take turns.
---@param values number[] at least one; they are sorted in place
---@return number
function measure.midmean(values)
  table.sort(values)
  local skipped, sum = #values // 4, 0
  for index = skipped + 1, #values - skipped do
    sum = sum + values[index]
  end
  return sum / (#values - 2 * skipped)
end

---@param frames atlasrun.Frame[]
---@return atlasrun.Frame[] # without the data frames
function measure.visual(frames)
  local list = {}
  for _, frame in ipairs(frames) do
    list[#list + 1] = not frame.data and frame or nil
  end
  return list
end

return measure
