-- Tells poses of one character from unrelated things. Poses have much the same colours in the same shares, and
-- neighbouring ones have much the same size.

---@class atlasrun.Look
---@field ink integer
---@field width integer of its box
---@field height integer
---@field samples string the pixels of that box, made small
---@field colors table<integer, number> the share of its ink at each point of a coarse lattice of colours

local likeness = {}

local SAMPLES = 32 -- along each side
local STEP = 32 -- levels between the lattice's points
local SAME_COLORS = 0.72 -- the share of their colours that two poses have in common
local SAME_SIZE = 0.6 -- the smaller pose's ink, as a share of the larger's
-- From one frame to the next, a figure that moves keeps its colours, and one that burns or fades keeps its shape.
local STEPS = {
  { size = SAME_SIZE, colors = SAME_COLORS, shape = 0.3 },
  { size = 0.75, colors = 0.88, shape = 0 }, -- a weapon that is thrust out changes the whole box
  { size = 0.75, colors = 0.5, shape = 0.6 },
}
local MOST_PAIRS = 64

---Shares a colour among the eight points round it, so that a slight tint moves little.
---@param colors table<integer, number>
---@param weight number
---@param r integer
---@param g integer
---@param b integer
local function add_color(colors, weight, r, g, b)
  local red, green, blue = r % STEP / STEP, g % STEP / STEP, b % STEP / STEP
  local base = r // STEP << 8 | g // STEP << 4 | b // STEP
  for corner = 0, 7 do
    local i, j, k = corner >> 2, corner >> 1 & 1, corner & 1
    local share = (i == 1 and red or 1 - red)
      * (j == 1 and green or 1 - green)
      * (k == 1 and blue or 1 - blue)
    local key = base + (i << 8 | j << 4 | k) + 1
    colors[key] = (colors[key] or 0) + weight * share
  end
end

---@param image atlasrun.Image with ink
---@return atlasrun.Look
function likeness.look(image)
  local box = { image:ink_box() } --[=[@as integer[]]=]
  image = image:crop(box[1], box[2], box[3], box[4])
  local bytes = image:resized(SAMPLES, SAMPLES, "nearest"):bytes()
  local colors, total = {}, 0
  for at = 4, #bytes, 4 do
    total = total + bytes:byte(at)
  end
  for at = 1, #bytes, 4 do
    local r, g, b, a = bytes:byte(at, at + 3)
    if a > 0 then
      add_color(colors, a / total, r, g, b)
    end
  end
  return { ink = image:ink(), colors = colors, samples = bytes, width = image.width, height = image.height }
end

---@param a atlasrun.Look
---@param b atlasrun.Look
---@return number # from 0 to 1
local function shared_colors(a, b)
  local sum = 0 -- in whole millionths, so that the order of adding does not matter
  for key, share in pairs(a.colors) do
    sum = sum + math.floor(1e6 * math.min(share, b.colors[key] or 0))
  end
  return sum / 1e6
end

---@param a atlasrun.Look
---@param b atlasrun.Look
---@return number # from 0 to 1: how well their outlines and the proportions of their boxes agree
function likeness.shared_shape(a, b)
  local both, either = 0, 1
  for at = 4, #a.samples, 4 do
    local first, second = a.samples:byte(at), b.samples:byte(at)
    both, either = both + math.min(first, second), either + math.max(first, second)
  end
  local stretch = a.width * b.height / (a.height * b.width)
  return both / either * math.sqrt(math.min(stretch, 1 / stretch))
end

---@param a atlasrun.Look
---@param b atlasrun.Look
---@return boolean
function likeness.same_colors(a, b)
  return shared_colors(a, b) >= SAME_COLORS
end

---@param a atlasrun.Look
---@param b atlasrun.Look
---@return boolean
function likeness.alike(a, b)
  return math.min(a.ink, b.ink) >= SAME_SIZE * math.max(a.ink, b.ink) and likeness.same_colors(a, b)
end

---@param a atlasrun.Look
---@param b atlasrun.Look
---@return boolean # whether one may be the next frame after the other
local function follows(a, b)
  local size, colors, shape =
    math.min(a.ink / b.ink, b.ink / a.ink), shared_colors(a, b), likeness.shared_shape(a, b)
  for _, least in ipairs(STEPS) do
    if size >= least.size and colors >= least.colors and shape >= least.shape then
      return true
    end
  end
  return false
end

---@param images atlasrun.Image[] in reading order
---@return boolean # whether most are like the next
function likeness.are_poses(images)
  local before, pairs_seen, alike = nil, 0, 0
  for _, image in ipairs(images) do
    if pairs_seen < MOST_PAIRS and image:ink_box() then
      local look = likeness.look(image)
      if before then
        pairs_seen, alike = pairs_seen + 1, alike + (follows(before, look) and 1 or 0)
      end
      before = look
    end
  end
  return 2 * alike > pairs_seen
end

return likeness
