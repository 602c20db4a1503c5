-- Animated PNG. Each frame is put together as a PNG of its own for libpng, since FFmpeg's decoder refuses
-- 16 bits and its versions disagree on palettes and on disposal.
local File = require "atlasrun.footage.containers.file"
local codec = require "atlasrun.native.codec"
local images = require "atlasrun.native.image"
local native = require "atlasrun.native.video"

local apng = {}

local DISPOSE_CLEAR, DISPOSE_RESTORE = 1, 2

-- The chunks that say what the samples mean.
local SHARED = { PLTE = true, tRNS = true, cICP = true, iCCP = true, sRGB = true, cHRM = true, gAMA = true }

---@class atlasrun.footage.Control
---@field width integer
---@field height integer
---@field x integer
---@field y integer
---@field dispose integer
---@field blends boolean

---@class atlasrun.footage.Apng
---@field private file atlasrun.footage.File
---@field private position integer of the next chunk
---@field private header string IHDR's fields after the size
---@field private shared string the chunks that every frame needs
---@field private canvas atlasrun.Image
---@field private control? atlasrun.footage.Control of the next frame
local Apng = {}
Apng.__index = Apng

---@param name string
---@param body string
---@return string
local function chunk(name, body)
  return string.pack(">I4", #body) .. name .. body .. string.pack(">I4", native.crc32(name .. body))
end

---A damaged chunk that no pixel needs, such as a text, comes without its name.
---@private
---@return string name
---@return string body
function Apng:next_chunk()
  local size, name = self.file:unpack(self.position, ">I4c4")
  local sum, body = self.file:unpack(self.position + 8 + size, ">I4"), self.file:peek(self.position + 8, size)
  local sound = sum == native.crc32(name .. body)
  if not sound and (name:find "^%u" or name:find "^f" or name == "tRNS") then
    self.file:damaged "a PNG chunk fails its checksum"
  end
  self.position = self.position + 12 + size
  return sound and name or "", body
end

---@private
---@param body string
---@return atlasrun.footage.Control
function Apng:control_of(body)
  local width, height, x, y, dispose, blend = string.unpack(">I4I4I4I4xxxxBB", body .. ("\0"):rep(26), 5)
  if x + width > self.canvas.width or y + height > self.canvas.height then
    self.file:damaged "a frame lies outside the picture"
  end
  return { width = width, height = height, x = x, y = y, dispose = dispose, blends = blend == 1 }
end

---Reads up to the next frame's control chunk, or the end.
---@private
---@return string data the compressed pixels on the way
function Apng:read_data()
  local parts = {}
  while true do
    local name, body = self:next_chunk()
    if name == "fcTL" or name == "IEND" then
      self.control = name == "fcTL" and self:control_of(body) or nil
      return table.concat(parts)
    elseif name == "IDAT" or name == "fdAT" then
      parts[#parts + 1] = name == "IDAT" and body or body:sub(5)
    elseif SHARED[name] then
      self.shared = self.shared .. chunk(name, body)
    elseif name == "IHDR" then
      self.header = body:sub(9)
    end
  end
end

---The next frame, laid over those before it.
---@return atlasrun.Image?
---@return string? cause
function Apng:take()
  if self.header == "" then
    self:read_data() -- any pixels before the first control chunk are a still for older viewers
  end
  local control, canvas = self.control, self.canvas
  if not control then
    return nil, "the file changed while it was read; run again"
  end
  local data = chunk("IDAT", self:read_data())
  local header = chunk("IHDR", string.pack(">I4I4", control.width, control.height) .. self.header)
  local decoded, patch =
    pcall(codec.decode, "\x89PNG\r\n\x1A\n" .. header .. self.shared .. data .. chunk("IEND", ""), "srgb")
  if not decoded then
    return nil, tostring(patch)
  end
  local before = control.dispose == DISPOSE_RESTORE and canvas:copy()
  if control.blends then
    canvas:composite(patch, control.x, control.y)
  else
    canvas:paste(patch, control.x, control.y)
  end
  local shown = canvas:copy()
  if control.dispose == DISPOSE_CLEAR then
    canvas:fill(0, 0, 0, 0, control.x, control.y, control.width, control.height)
  end
  self.canvas = before or canvas
  return shown
end

function Apng:__close()
  self.file:__close()
end

---@param container atlasrun.Container
---@return atlasrun.footage.Apng animation to be closed
function apng.open(container)
  local canvas = images.new(container.width, container.height)
  return setmetatable(
    { file = File.open(container.path), position = 8, header = "", shared = "", canvas = canvas },
    Apng
  )
end

return apng
