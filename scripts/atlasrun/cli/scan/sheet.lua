-- A take's contact sheet: evenly spaced frames, each with its time, and a bar under those of each of the best loops.
local atlas = require "atlasrun.api"

---@class atlasrun.ContactSheet
---@field private shots atlasrun.footage.Shot[] made smaller
---@field private stride integer it keeps one frame in so many
---@field private seen integer
---@field private scale number of what it keeps
local Sheet = {}
Sheet.__index = Sheet

local MOST_SHOTS, KEPT_SIDE = 128, 512
local WIDTH, CELL_SIDE, MARGIN, BAR = 1920, 180, 4, 5
local GROUND, TILE, INK = { 16, 16, 20, 255 }, { 84, 84, 96, 255 }, { 235, 235, 235, 255 }
local BARS = { { 255, 200, 40, 255 }, { 70, 200, 255, 255 }, { 255, 110, 170, 255 } }

-- Each character is five rows, of three bits each. One bit is drawn as a square of DOT pixels.
-- stylua: ignore
local GLYPHS = {
  ["0"] = "75557", ["1"] = "26227", ["2"] = "71747", ["3"] = "71317", ["4"] = "55711", ["5"] = "74717",
  ["6"] = "74757", ["7"] = "71122", ["8"] = "75757", ["9"] = "75717", ["."] = "00002", ["-"] = "00700",
}
local DOT = 3
local LINE = 5 * DOT + 2 * MARGIN

---@param image atlasrun.Image
---@param text string
---@param x integer
---@param y integer
---@param color integer[]
local function write(image, text, x, y, color)
  for index = 1, #text do
    local glyph = GLYPHS[text:sub(index, index)] or "00000"
    for bit = 0, 14 do
      local row, column = bit // 3, bit % 3
      if (glyph:byte(row + 1) >> (2 - column)) & 1 == 1 then
        local left = x + (4 * (index - 1) + column) * DOT
        image:fill(color[1], color[2], color[3], 255, left, y + row * DOT, DOT, DOT)
      end
    end
  end
end

---@param length number
---@return integer
local function whole(length)
  return math.max(1, math.floor(length + 0.5))
end

---@return atlasrun.ContactSheet
function Sheet.new()
  return setmetatable({ shots = {}, stride = 1, seen = 0, scale = 1 }, Sheet)
end

---@param shots atlasrun.footage.Shot[]
function Sheet:add(shots)
  for _, shot in ipairs(shots) do
    if self.seen % self.stride == 0 and #self.shots == MOST_SHOTS then
      for index = 1, MOST_SHOTS do
        self.shots[index] = self.shots[2 * index - 1]
      end
      self.stride = 2 * self.stride
    end
    if self.seen % self.stride == 0 then
      local width, height = shot.image.width, shot.image.height
      self.scale = math.min(KEPT_SIDE / math.max(width, height), 1)
      local image = shot.image:resized(whole(width * self.scale), whole(height * self.scale))
      table.insert(self.shots, { image = image, start = shot.start, duration = shot.duration })
    end
    self.seen = self.seen + 1
  end
end

---What moves, with some of what is round it.
---@private
---@param part atlasrun.footage.Crop?
---@return integer x, integer y, integer width, integer height
function Sheet:view(part)
  local image, scale = self.shots[1].image, self.scale
  if not part then
    return 0, 0, image.width, image.height
  end
  local room = math.max(image.width, image.height) / 24
  local x, y = math.floor(math.max(part.x * scale - room, 0)), math.floor(math.max(part.y * scale - room, 0))
  local right = math.min((part.x + part.width) * scale + room, image.width)
  local bottom = math.min((part.y + part.height) * scale + room, image.height)
  return x, y, whole(right - x), whole(bottom - y)
end

---@param loops atlasrun.footage.Loop[]
---@param part atlasrun.footage.Crop? that moves
---@return atlasrun.Image
function Sheet:draw(loops, part)
  local x, y, width, height = self:view(part)
  local zoom = CELL_SIDE / math.max(width, height)
  local cell_width, cell_height = whole(width * zoom), whole(height * zoom)
  local across, down =
    math.max(cell_width, 9 * 4 * DOT) + MARGIN, cell_height + #BARS * BAR + LINE + 2 * MARGIN
  local columns = WIDTH // across
  local sheet = atlas.image(columns * across + MARGIN, LINE + ((#self.shots - 1) // columns + 1) * down)
  sheet:fill(table.unpack(GROUND))
  for index, shot in ipairs(self.shots) do
    local left, top = MARGIN + (index - 1) % columns * across, LINE + (index - 1) // columns * down
    local picture =
      shot.image:crop(x, y, width, height):resized(cell_width, cell_height, zoom >= 2 and "nearest" or nil)
    sheet
      :fill(TILE[1], TILE[2], TILE[3], 255, left, top, cell_width, cell_height)
      :composite(picture, left, top)
    write(sheet, ("%.3f"):format(shot.start), left, top + cell_height + MARGIN, INK)
    for rank, color in ipairs(BARS) do
      if loops[rank] and shot.start >= loops[rank].from and shot.start < loops[rank].to then
        sheet:fill(
          color[1],
          color[2],
          color[3],
          255,
          left,
          top + cell_height + LINE + (rank - 1) * BAR,
          across,
          BAR - 1
        )
      end
    end
  end
  for rank = 1, math.min(#loops, #BARS) do
    local label = ("%d.  %.3f - %.3f"):format(rank, loops[rank].from, loops[rank].to)
    write(sheet, label, MARGIN + (rank - 1) * (WIDTH // 5), MARGIN, BARS[rank])
  end
  return sheet
end

return Sheet
