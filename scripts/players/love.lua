-- An atlasrun atlas and its player, for LÖVE 11. `require` cannot name a file with dots in it, so:
--
--   local atlas = love.filesystem.load("out/NAME.love.lua")().load "out"
--   atlas:draw(atlas:clip("flap"):frame_at(love.timer.getTime()), x, y)

---@diagnostic disable: undefined-global

---@class atlasrun.love.Frame
---@field name string
---@field width integer of its cell
---@field height integer
---@field pivot number[] {x, y} in the cell
---@field draws table[] in the atlas's own pixels
---@field stops integer[][]? for each piece, how far its vertices lie along its sides, clockwise
---@field fans table[]? meshes, made when it is first drawn turned
---@field boxes table<string, { x: number, y: number, width: number, height: number }> from the pivot
---@field points table<string, { x: number, y: number }> from the pivot
---@field slice { left: number, top: number, right: number, bottom: number }?
---@field meta any

---@class atlasrun.love.Clip
---@field name string
---@field frames atlasrun.love.Frame[]
---@field durations number[] in seconds
---@field duration number of one pass
---@field loop boolean
---@field events { name: string, index: integer, time: number }[] each happens as `frames[index]` starts to show
local Clip = {}
Clip.__index = Clip

---@param clip atlasrun.love.Clip
---@param time number
---@return integer passes that are complete
---@return number time within the next
local function passes_at(clip, time)
  local passes = clip.loop and clip.duration > 0 and math.floor(time / clip.duration) or 0
  return passes, time - passes * clip.duration
end

---A clip that does not loop holds its last frame.
---@param time number in seconds since the start
---@return atlasrun.love.Frame frame
---@return integer index its place in `frames`
function Clip:frame_at(time)
  time = select(2, passes_at(self, time))
  local passed = 0
  for index, duration in ipairs(self.durations) do
    passed = passed + duration
    if time < passed then
      return self.frames[index], index
    end
  end
  return self.frames[#self.frames], #self.frames
end

---Backwards, a frame starts to show at its end. The last frame of a clip that does not loop has no end.
---@param clip atlasrun.love.Clip
---@param time number
---@param backwards boolean
---@return integer # how many events lie between the start and this time
local function events_until(clip, time, backwards)
  local passes, within = passes_at(clip, time)
  local count = passes * #clip.events
  for _, event in ipairs(time ~= 0 and clip.events or {}) do
    local length = (clip.loop or event.index < #clip.frames) and clip.durations[event.index] or math.huge
    count = count + (event.time + (backwards and length or 0) <= within and 1 or 0)
  end
  return count
end

---If each call starts where the last one ended, each event is given once in each pass, however long the steps are.
---@param from number in seconds since the start
---@param to number which may be the earlier
---@return string[] # the names of the events, in order
function Clip:events_between(from, to)
  local names, backwards = {}, to < from
  local first, last = events_until(self, from, backwards), events_until(self, to, backwards)
  for step = 1, backwards and first - last or last - first do
    names[step] = self.events[(backwards and first - step or first + step - 1) % #self.events + 1].name
  end
  return names
end

---@class atlasrun.love.Atlas
---@field resolution number the pages' pixels for each pixel of the full size
---@field images table[] one for each page
---@field frames table<integer|string, atlasrun.love.Frame> by number, from 1, and by name
---@field clips table<string, atlasrun.love.Clip>
local Atlas = {}
Atlas.__index = Atlas

---@param key atlasrun.love.Frame|string|integer
---@return atlasrun.love.Frame
function Atlas:frame(key)
  return type(key) == "table" and key
    or self.frames[key]
    or error(("the atlas has no frame '%s'"):format(tostring(key)), 2)
end

---@param name string
---@return atlasrun.love.Clip
function Atlas:clip(name)
  return self.clips[name] or error(("the atlas has no clip '%s'"):format(tostring(name)), 2)
end

---@param value number
---@param most number
---@return number
local function clamped(value, most)
  return math.max(math.min(value, most), 0)
end

---Quads would leave pinholes in a turned sprite, where one's corner lies on another's side.
---@param frame atlasrun.love.Frame
---@return table[] # a mesh for each page
local function fans_of(frame)
  local fans, vertices = {}, {}
  for index, stops in ipairs(frame.stops or {}) do
    local draw = frame.draws[index]
    local left, top, stored_width, stored_height = draw.quad:getViewport()
    local x, y = draw.transform:transformPoint(0, 0)
    local far_x, far_y = draw.transform:transformPoint(stored_width, stored_height)
    local width, height, inverse = math.abs(far_x - x), math.abs(far_y - y), draw.transform:inverse()
    local function add(across, down)
      across, down = math.min(x, far_x) + across, math.min(y, far_y) + down
      local u, v = inverse:transformPoint(across, down)
      vertices[#vertices + 1] =
        { across, down, (left + u) / draw.image:getWidth(), (top + v) / draw.image:getHeight() }
    end
    for at = 2, #stops do
      add(width / 2, height / 2)
      for _, way in ipairs { stops[at - 1], stops[at] } do
        local back = way - width - height
        add(
          clamped(way, width) - clamped(back, width),
          clamped(way - width, height) - clamped(back - width, height)
        )
      end
    end
    if index == #frame.stops or frame.draws[index + 1].image ~= draw.image then
      fans[#fans + 1], vertices = love.graphics.newMesh(vertices, "triangles", "static"), {}
      fans[#fans]:setTexture(draw.image)
    end
  end
  return fans
end

---Takes what love.graphics.draw takes. The origin is a point in the cell, by default the frame's pivot.
---@param key atlasrun.love.Frame|string|integer
---@param x number?
---@param y number?
---@param rotation number?
---@param scale_x number?
---@param scale_y number?
---@param origin_x number?
---@param origin_y number?
function Atlas:draw(key, x, y, rotation, scale_x, scale_y, origin_x, origin_y)
  local frame, graphics = self:frame(key), love.graphics
  graphics.push()
  graphics.translate(x or 0, y or 0)
  graphics.rotate(rotation or 0)
  graphics.scale(scale_x or 1, scale_y or scale_x or 1)
  graphics.translate(-(origin_x or frame.pivot[1]), -(origin_y or frame.pivot[2]))
  graphics.scale(1 / self.resolution)
  local first = 1
  if frame.stops and select(2, graphics.transformPoint(0, 0)) ~= select(2, graphics.transformPoint(1, 0)) then
    frame.fans, first = frame.fans or fans_of(frame), #frame.stops + 1
    for _, mesh in ipairs(frame.fans) do
      graphics.draw(mesh)
    end
  end
  for index = first, #frame.draws do
    local draw = frame.draws[index]
    graphics.draw(draw.image, draw.quad, draw.transform)
  end
  graphics.pop()
end

---Frees the pages at once.
function Atlas:release()
  for _, frame in ipairs(self.frames) do
    for _, mesh in ipairs(frame.fans or {}) do
      mesh:release()
    end
  end
  for _, image in ipairs(self.images) do
    image:release()
  end
end

---Puts a piece's stored pixels at (x, y): transposed if `turn` has 4, then mirrored across if 1 and down if 2.
---@param piece integer[]
---@param x integer
---@param y integer
---@param turn integer
---@return table
local function placement(piece, x, y, turn)
  local transposed, across, down = turn >= 4, turn % 2 == 1 and -1 or 1, turn % 4 >= 2 and -1 or 1
  x = x + (across < 0 and piece[transposed and 5 or 4] or 0)
  y = y + (down < 0 and piece[transposed and 4 or 5] or 0)
  local a, b, c, d = across, 0, 0, down
  if transposed then
    a, b, c, d = 0, across, down, 0
  end
  return love.math.newTransform():setMatrix(a, b, 0, x, c, d, 0, y, 0, 0, 1, 0, 0, 0, 0, 1)
end

local player = {}

---Filled in at the end of this file, as in the JSON map, whose indices count from 0.
---@type table<string, any>
local map = {}

---Each is {left, top, right, bottom}.
---@param rects number[][]
---@param hole number[]
---@return number[][]
local function without(rects, hole)
  local rest = {}
  for _, rect in ipairs(rects) do
    local top, bottom, sides = math.max(rect[2], hole[2]), math.min(rect[4], hole[4]), { rect }
    if top < bottom and rect[1] < hole[3] and hole[1] < rect[3] then
      sides = {
        { rect[1], rect[2], rect[3], top },
        { rect[1], bottom, rect[3], rect[4] },
        { rect[1], top, hole[1], bottom },
        { hole[3], top, rect[3], bottom },
      }
    end
    for _, side in ipairs(sides) do
      rest[#rest + 1] = side[1] < side[3] and side[2] < side[4] and side or nil
    end
  end
  return rest
end

---@param transform table
---@param rect number[]
---@return number[]
local function moved(transform, rect)
  local left, top = transform:transformPoint(rect[1], rect[2])
  local right, bottom = transform:transformPoint(rect[3], rect[4])
  return { math.min(left, right), math.min(top, bottom), math.max(left, right), math.max(top, bottom) }
end

---A mip level spreads ink beyond its piece. Where a piece has no neighbour, quads on its border carry that fringe.
---@param draws table[] gets them too
---@param entry table
local function add_fringes(draws, entry)
  local taken = {}
  for index, draw in ipairs(draws) do
    taken[index] = moved(draw.transform, { 0, 0, select(3, draw.quad:getViewport()) })
  end
  for index, own in ipairs(taken) do
    local draw, piece = draws[index], map.pieces[entry.draws[index][1] + 1]
    local reach = map.pages[piece[1] + 1].fringe or 0
    local outer = {
      math.max(own[1] - reach, 0),
      math.max(own[2] - reach, 0),
      math.min(own[3] + reach, entry.size[1]),
      math.min(own[4] + reach, entry.size[2]),
    }
    local fringe = { outer }
    for _, hole in ipairs(reach > 0 and taken or { own }) do
      fringe = without(fringe, hole)
    end
    for _, rect in ipairs(fringe) do
      local part = moved(draw.transform:inverse(), rect)
      local left, top, right, bottom = part[1], part[2], part[3], part[4]
      draws[#draws + 1] = {
        image = draw.image,
        quad = love.graphics.newQuad(
          piece[2] + left,
          piece[3] + top,
          right - left,
          bottom - top,
          draw.image:getDimensions()
        ),
        transform = draw.transform:clone():translate(left, top),
      }
    end
    taken[index] = outer
  end
end

---@param entry table
---@param images table[]
---@return atlasrun.love.Frame
local function read_frame(entry, images)
  local draws = {}
  for index, draw in ipairs(entry.draws) do
    local piece = map.pieces[draw[1] + 1]
    local image = images[piece[1] + 1]
    draws[index] = {
      image = image,
      quad = love.graphics.newQuad(piece[2], piece[3], piece[4], piece[5], image:getDimensions()),
      transform = placement(piece, entry.box[1] + draw[2], entry.box[2] + draw[3], draw[4] or 0),
    }
  end
  add_fringes(draws, entry)
  local unit, x, y, slice = map.resolution, entry.pivot[1], entry.pivot[2], entry.slice
  local frame = {
    name = entry.name,
    width = entry.size[1] / unit,
    height = entry.size[2] / unit,
    pivot = { x / unit, y / unit },
    draws = draws,
    stops = entry.stops,
    boxes = {},
    points = {},
    slice = slice
      and { left = slice[1] / unit, top = slice[2] / unit, right = slice[3] / unit, bottom = slice[4] / unit },
    meta = entry.meta,
  }
  for name, box in pairs(entry.boxes or {}) do
    frame.boxes[name] =
      { x = (box[1] - x) / unit, y = (box[2] - y) / unit, width = box[3] / unit, height = box[4] / unit }
  end
  for name, point in pairs(entry.points or {}) do
    frame.points[name] = { x = (point[1] - x) / unit, y = (point[2] - y) / unit }
  end
  return frame
end

---@param name string
---@param entry table
---@param frames atlasrun.love.Frame[]
---@return atlasrun.love.Clip
local function read_clip(name, entry, frames)
  local clip = { name = name, frames = {}, durations = {}, duration = 0, loop = entry.loop, events = {} }
  local starts = {}
  for at, index in ipairs(entry.frames) do
    clip.frames[at], clip.durations[at] = frames[index + 1], entry.durations[at] / 1000
    starts[at], clip.duration = clip.duration, clip.duration + clip.durations[at]
  end
  for at, event in ipairs(entry.events or {}) do
    clip.events[at] = { name = event[2], index = event[1] + 1, time = starts[event[1] + 1] }
  end
  return setmetatable(clip, Clip)
end

---The first of a page's GPU files that the device can draw and the game ships, or else the ordinary page.
---@param page table
---@param prefix string
---@return string
local function best_file(page, prefix)
  for _, file in ipairs(page.gpu or {}) do
    if love.graphics.getImageFormats()[file.format] and love.filesystem.getInfo(prefix .. file.image) then
      return prefix .. file.image
    end
  end
  return prefix .. page.image
end

---@param folder string? where the pages are; by default the game's top folder
---@return atlasrun.love.Atlas
function player.load(folder)
  local prefix = folder and folder ~= "" and folder:gsub("/*$", "/", 1) or ""
  local atlas = setmetatable({ resolution = map.resolution, images = {}, frames = {}, clips = {} }, Atlas)
  for index, page in ipairs(map.pages) do
    -- A name such as "bat@2x.png" would otherwise halve the image's size.
    local settings = { dpiscale = 1, linear = page.data, mipmaps = page.mipmaps }
    atlas.images[index] = love.graphics.newImage(best_file(page, prefix), settings)
    if page.data then
      atlas.images[index]:setFilter "nearest"
    end
  end
  for index, entry in ipairs(map.frames) do
    local frame = read_frame(entry, atlas.images)
    atlas.frames[index], atlas.frames[frame.name] = frame, frame
  end
  for name, entry in pairs(map.clips) do
    atlas.clips[name] = read_clip(name, entry, atlas.frames)
  end
  return atlas
end

-- THE MAP

return player
