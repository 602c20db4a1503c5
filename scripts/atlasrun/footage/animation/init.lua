-- The pictures of a GIF, an APNG or an animated WebP, which are decoded in this process.
local apng = require "atlasrun.footage.animation.apng"
local errors = require "atlasrun.util.errors"
local limits = require "atlasrun.footage.limits"
local native = require "atlasrun.native.animation"

local TRANSPOSE = 4

---@class atlasrun.footage.Animation: atlasrun.footage.Source
---@field private container atlasrun.Container
---@field private frames? atlasrun.native.Animation|atlasrun.footage.Apng
---@field private taken integer
local Animation = {}
Animation.__index = Animation

---@param container atlasrun.Container
---@return atlasrun.footage.Source
function Animation.new(container)
  return setmetatable({ container = container, alpha = true, straight = true }, Animation)
end

function Animation:start()
  local container = self.container
  local width, height = assert(container.width), assert(container.height)
  self:close()
  limits.check_size(container.name, width, height)
  local frames, cause
  if container.kind == "apng" then
    frames = apng.open(container)
  else
    frames, cause = native[container.kind](container.path)
  end
  self.frames = frames or errors.raise("%s: %s", container.name, cause)
  if (container.turn or 0) & TRANSPOSE ~= 0 then
    width, height = height, width
  end
  self.layout = { width = width, height = height, model = "rgba", depth = 8 }
  self.time, self.taken = 0, 0
end

function Animation:close()
  local _ <close> = self.frames
  self.frames = nil
end

function Animation:take(picture)
  local container = self.container
  local image, cause = assert(self.frames):take()
  image = image or errors.raise("%s: %s", container.name, cause)
  picture:load(container.turn and image:turned(container.turn) or image)
  self.taken = self.taken + 1
  local duration = container.durations[self.taken]
  self.time = self.taken < #container.durations and self.time + duration or nil
  return duration
end

function Animation:extent()
  local durations, total, shortest = assert(self.container.durations), 0, math.huge
  for _, duration in ipairs(durations) do
    total, shortest = total + duration, math.min(shortest, duration)
  end
  return { duration = total, frames = #durations, shortest = shortest }
end

return Animation
