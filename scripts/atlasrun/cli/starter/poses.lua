-- How the poses of a sheet follow each other.
local atlas = require "atlasrun.api"
local measure = require "atlasrun.stages.figure.measure"

local poses = {}

local THUMBNAIL = 24 -- pixels a side
local BREAK = 1.25 -- a step this many times the usual one starts another clip
local EVEN = 2 -- the most that whole poses differ in their ink, as a factor
local JITTER, NOISE = 1 / 50, 1.5 -- of the cell's width, and pixels: a body that jumps further was not placed with care
local SAME_POSE = 0.9 -- the share of two silhouettes that overlaps
local MOST_ROWS, MOST_STEPS = 32, 64

---@param images atlasrun.Image[]
---@return boolean # whether none is a mere part beside the others
function poses.are_even(images)
  local least, most = math.huge, 0
  for _, image in ipairs(images) do
    least, most = math.min(least, image:ink()), math.max(most, image:ink())
  end
  return most <= EVEN * least
end

---@param image atlasrun.Image with ink
---@return number # the vertical line that halves its figure
local function axis_of(image)
  local figure, sum = atlas.kernels.figures({ image })[1], 0
  for index, pixels in ipairs(figure and figure.columns or {}) do
    sum = sum + pixels
    if figure and 2 * sum >= figure.area then
      return figure.x + index
    end
  end
  return image.width / 2
end

---@param a atlasrun.Image
---@param b atlasrun.Image the next cell
---@return boolean # whether the body jumps sideways, and not because it takes another pose on the same ground
local function jumps(a, b)
  local shift = axis_of(a) - axis_of(b)
  if math.abs(shift) <= math.max(JITTER * a.width, NOISE) then
    return false
  end
  local _, a_top, _, a_height = a:ink_box()
  local _, b_top, _, b_height = b:ink_box()
  local search = { fixed = a, moving = b, x = math.floor(shift), y = 0, window = a.width // 8 }
  return math.abs(a_top + a_height - b_top - b_height) > NOISE
    or 2 * atlas.kernels.shape.overlaps({ search })[1].score >= SAME_POSE * (a:ink() + b:ink())
end

---@param images atlasrun.Image[] cells of one size
---@return boolean
function poses.jitter(images)
  local count, steps = 0, math.min(#images - 1, MOST_STEPS)
  for index = 1, steps do
    count = count + (jumps(images[index], images[index + 1]) and 1 or 0)
  end
  return 2 * count >= steps
end

---@param image atlasrun.Image
---@param side integer of a square that holds any pose
---@return string # the bytes of that square, made small, with the figure standing in its middle
local function thumbnail(image, side)
  local _, y, _, height = image:ink_box()
  local square = image:crop(math.floor(axis_of(image) - side / 2), y + height - side, side, side)
  return square:resized(THUMBNAIL, THUMBNAIL, "area"):bytes()
end

---@param a string
---@param b string
---@return integer
local function distance(a, b)
  local sum = 0
  for at = 4, #a, 4 do
    local first, second = a:byte(at), b:byte(at)
    sum = sum + 255 * math.abs(first - second)
    for channel = at - 3, at - 1 do
      sum = sum + math.abs(first * a:byte(channel) - second * b:byte(channel))
    end
  end
  return sum
end

---One long clip runs on from each row into the next. A row that is a clip ends short, or with a break.
---@param rows atlasrun.Image[][]
---@return boolean
function poses.rows_are_clips(rows)
  local side, small, steps, breaks = 0, {}, {}, 0
  if #rows < 2 or #rows > MOST_ROWS then
    return false
  end
  for index, row in ipairs(rows) do
    if rows[index + 1] and #row < #rows[index + 1] or rows[index + 2] and #row > #rows[index + 1] then
      return true
    end
    for _, image in ipairs(row) do
      side = math.max(side, select(3, image:ink_box()))
    end
  end
  for index, row in ipairs(rows) do
    small[index] = {}
    for at, image in ipairs(row) do
      small[index][at] = thumbnail(image, side)
      steps[#steps + 1] = at > 1 and distance(small[index][at - 1], small[index][at]) or nil
    end
  end
  for index = 2, steps[1] and #rows or 0 do
    local row = small[index - 1]
    local onward = distance(row[#row], small[index][1])
    local is_break = onward > BREAK * measure.median(steps) and onward > distance(row[#row], row[1])
    breaks = breaks + (is_break and 1 or 0)
  end
  return 2 * breaks > #rows - 1
end

return poses
