-- Kept pictures wait here until there are enough to convert on all cores. Their buffers are used again.
local native = require "atlasrun.native.video"

---@class atlasrun.footage.Batch
---@field private size integer frames to a delivery
---@field conversion? atlasrun.native.Conversion
---@field private deliver fun(shots: atlasrun.footage.Shot[])
---@field private buffers atlasrun.native.Picture[]
---@field private slot integer the buffer that the next frame is read into
---@field private pictures atlasrun.native.Picture[] one for each waiting shot
---@field private shots atlasrun.footage.Shot[]
local Batch = {}
Batch.__index = Batch

local USUAL_PIXELS = 1 << 22

---@param outlook atlasrun.footage.Outlook
---@return integer size for a reader that has no stream to ask
function Batch.usual_size(outlook)
  return math.max(2, math.min(USUAL_PIXELS // (outlook.width * outlook.height), 64))
end

---@param deliver fun(shots: atlasrun.footage.Shot[])
---@param size integer
---@return atlasrun.footage.Batch batch to be closed
function Batch.new(deliver, size)
  return setmetatable(
    { deliver = deliver, size = size, buffers = {}, slot = 1, pictures = {}, shots = {} },
    Batch
  )
end

---@return atlasrun.native.Picture picture to read the next frame into
function Batch:picture()
  self.buffers[self.slot] = self.buffers[self.slot] or native.picture()
  return self.buffers[self.slot]
end

function Batch:flush()
  local shots = self.shots
  if shots[1] then
    for index, image in ipairs(native.convert(self.pictures, assert(self.conversion))) do
      shots[index].image = image
    end
    self.pictures, self.shots = {}, {}
    self.deliver(shots)
  end
end

---Keeps the frame that was read last.
---@param copies integer
---@param start number
---@param duration number
function Batch:keep(copies, start, duration)
  for _ = 1, copies do
    table.insert(self.pictures, self:picture())
    table.insert(self.shots, { start = start, duration = duration })
    if #self.shots == self.size then
      self:flush()
    end
  end
  -- Fewer than `size` pictures wait now, so the buffer that comes round again is free.
  self.slot = self.slot % self.size + 1
end

function Batch:__close()
  for _, picture in ipairs(self.buffers) do
    picture:close()
  end
end

return Batch
