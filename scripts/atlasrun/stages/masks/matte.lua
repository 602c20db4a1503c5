-- Another tool's matte, read as its frames are asked for: one picture, or a folder or video with one for each frame.
local atlas = require "atlasrun.api"
local footage = require "atlasrun.footage"

---@class atlasrun.Matte
---@field private name string for messages
---@field private read fun(count: integer): atlasrun.Image[]? some more pictures, best that many; nil after the last
---@field private ahead atlasrun.Image[] covers that have been read and not used
---@field private total integer the pictures that have been read
---@field private used integer the frames that have been served
---@field private kinds table<string, true> the ways in which they held the matte
---@field private still atlasrun.Image? the cover of all frames, if there is only one
local Matte = {}
Matte.__index = Matte

local HEAD = 64 -- bytes that tell a picture's format
local ONE_EACH =
  "it needs one for each frame: give a video the source's `from`, `to` and `fps`, or choose frames with `only`"

---@param path string
---@return atlasrun.Footage? # nil for a still picture, a folder or a glob
local function video_at(path)
  local settings = { color = "stored", alpha = "straight" }
  local file <close> = io.open(path, "rb")
  local head = file and file:read(HEAD)
  if head and atlas.codec.sniff(head) then
    local animated, video = pcall(footage.open, path, settings)
    return animated and video or nil
  end
  return head and footage.open(path, settings) or nil
end

---@param video atlasrun.Footage
---@param selection atlasrun.footage.Selection
---@return fun(): atlasrun.Image[]?
local function reader_of_video(video, selection)
  local ended = false
  local resume = coroutine.wrap(function()
    local done, problem = pcall(video.read, video, selection, coroutine.yield)
    ended = true
    return nil, not done and problem or nil -- raised in here, it would lose its status
  end)
  return function()
    if ended then
      return nil
    end
    local images, shots, problem = {}, resume()
    if problem then
      atlas.fail("%s", problem)
    end
    for index, shot in ipairs(shots or {}) do
      images[index] = shot.image
    end
    return images[1] and images
  end
end

---@param files atlasrun.PictureFile[]
---@return fun(count: integer): atlasrun.Image[]?
local function reader_of_files(files)
  local done = 0
  return function(count)
    local paths = {}
    for index = done + 1, math.min(done + count, #files) do
      paths[#paths + 1] = files[index].path
    end
    done = done + #paths
    return paths[1] and atlas.codec.load(paths, "stored")
  end
end

---@private
---@param count integer
---@return boolean # whether so many covers are at hand
function Matte:fill(count)
  while #self.ahead < count do
    local pictures = self.read(count - #self.ahead)
    if not pictures then
      return false
    end
    local covers, kinds = atlas.kernels.cover.read(pictures)
    for index, cover in ipairs(covers) do
      self.ahead[#self.ahead + 1], self.kinds[kinds[index]] = cover, true
    end
    self.total = self.total + #covers
  end
  return true
end

---@private
---@return string
function Matte:counted()
  return atlas.text.counted(self.total, "pictures")
end

---@param path string
---@param selection atlasrun.footage.Selection
---@param job atlasrun.Job
---@return atlasrun.Matte
function Matte.open(path, selection, job)
  local video = video_at(path)
  local files = not video and atlas.codec.find(path, job) or {}
  if not video and next(selection) then
    atlas.fail(
      "%s is no video, so `%s` does nothing; leave it out",
      atlas.path.show(path),
      atlas.text.keys(selection)[1]
    )
  end
  local read = video and reader_of_video(video, selection) or reader_of_files(files)
  local self = { name = atlas.path.show(path), read = read, ahead = {}, total = 0, used = 0, kinds = {} }
  setmetatable(self, Matte)
  if (video or files[1].path == path) and not self:fill(2) then
    self.still = table.remove(self.ahead)
  end
  return self
end

---@param frames atlasrun.Frame[] the next ones
---@return atlasrun.Image[] # a cover for each, of its size
function Matte:covers(frames)
  if not self.still and not self:fill(#frames) then
    local missing = ("so there is none for %s"):format(frames[#self.ahead + 1].name)
    atlas.fail("the matte %s has %s, %s; %s", self.name, self:counted(), missing, ONE_EACH)
  end
  local covers = {}
  for index, frame in ipairs(frames) do
    local cover, image = self.still or self.ahead[index], frame.image
    if cover.width ~= image.width or cover.height ~= image.height then
      local text = "the matte %s is %dx%d, and %s is %dx%d; "
        .. "export it at the frames' size, or mask before they are cropped or scaled"
      atlas.fail(text, self.name, cover.width, cover.height, frame.name, image.width, image.height)
    end
    covers[index] = cover
  end
  self.ahead, self.used = table.move(self.ahead, #frames + 1, #self.ahead, 1, {}), self.used + #frames
  return covers
end

---After the last frame. A cut-out may fill some of its frames, so only now is it known whether there was a matte.
function Matte:finish()
  while self:fill(#self.ahead + 1) do
    self.ahead = {}
  end
  if self.kinds.color and not self.kinds.alpha then
    local text = "%s is opaque and in colour, so it is no matte; give a grey picture, or one with alpha"
    atlas.fail(text, self.name)
  elseif not self.still and self.total ~= self.used then
    local frames = atlas.text.counted(self.used, "frames")
    atlas.fail("the matte %s has %s for %s; %s", self.name, self:counted(), frames, ONE_EACH)
  end
end

return Matte
