-- Video files as frames: the public interface, which the `video` stage and `atlasrun init` use as a script does.
local Batch = require "atlasrun.footage.batch"
local Reader = require "atlasrun.footage.reader"
local Search = require "atlasrun.footage.loops.search"
local alpha = require "atlasrun.footage.alpha"
local containers = require "atlasrun.footage.containers"
local dependencies = require "atlasrun.context.dependencies"
local errors = require "atlasrun.util.errors"
local limits = require "atlasrun.footage.limits"
local native = require "atlasrun.native.video"
local options = require "atlasrun.options"
local path = require "atlasrun.util.path"

---@alias atlasrun.footage.Crop { x: integer, y: integer, width: integer, height: integer }

---How the pictures are to be read. "auto" is the same as no value.
---@class atlasrun.footage.Settings
---@field crop? atlasrun.footage.Crop
---@field matrix? string
---@field range? string
---@field chroma? string
---@field color? string
---@field alpha? string

---Which frames are to be read.
---@class atlasrun.footage.Selection
---@field from? number seconds
---@field to? number
---@field fps? number
---@field count? integer

---@class atlasrun.footage.Shot
---@field image atlasrun.Image
---@field start number seconds into the video
---@field duration number seconds

---@class atlasrun.footage.Description
---@field width integer upright, with square pixels
---@field height integer
---@field duration number seconds
---@field frames integer as the container counts them
---@field fps number the mean rate
---@field alpha boolean the format has an alpha channel, which may still be solid throughout

---@class atlasrun.Footage
---@field name string the file, as messages show it
---@field stem string its name without the folder and the ending
---@field loop boolean false if the file says to play once
---@field private reader atlasrun.footage.Reader
---@field private settings atlasrun.footage.Settings
---@field private measured_alpha? string
local Footage = {}
Footage.__index = Footage

local footage = {}

---The declarations of the settings and of the selection, for a stage to list among its own.
footage.options = require "atlasrun.footage.options"

---Other fields are passed over, so that a stage can hand on all its options.
---@param owner string
---@param given any
---@return table
local function checked(owner, given)
  if given ~= nil and type(given) ~= "table" then
    errors.raise("%s takes a table of options, not %s", owner, options.show(given))
  end
  local values = {}
  for _, option in ipairs(footage.options) do
    local value = given and given[option.name]
    if value ~= nil and value ~= option.default then
      values[option.name] = options.convert(owner, option, value)
    end
  end
  return values
end

---Declares the file as a dependency, and raises a fault unless it is a whole video.
---@param file string
---@param settings? atlasrun.footage.Settings
---@return atlasrun.Footage
function footage.open(file, settings)
  file = options.convert("footage.open", { name = "path", type = "path" }, file)
  settings = checked("footage.open", settings)
  dependencies.add("path", file)
  local container = containers.inspect(file)
  return setmetatable({
    name = container.name,
    stem = path.stem(file),
    loop = not container.once,
    reader = Reader.new(container, settings),
    settings = settings,
  }, Footage)
end

---@private
---@param owner string
---@param selection any
---@return atlasrun.footage.Span
function Footage:span_of(owner, selection)
  local given = checked(owner, selection)
  local span = { from = given.from or 0, to = given.to, step = given.fps and 1 / given.fps }
  if given.fps and given.count then
    errors.raise("%s: `fps` and `count` cannot both be given; leave one out", owner)
  elseif span.to and span.to < span.from then
    errors.raise(
      "%s: to = %g is before from = %g; both are seconds from the start",
      owner,
      span.to,
      span.from
    )
  elseif given.count then
    local ending = span.to or self.reader:extent().duration
    if not span.to and span.from >= ending then
      self.reader:refuse_time("from", span.from, ending)
    end
    span.step, span.count = (ending - span.from) / given.count, given.count
  end
  return span
end

---Makes the images straight sRGB.
---@private
---@param shots atlasrun.footage.Shot[]
---@param span atlasrun.footage.Span
function Footage:finish(shots, span)
  local container, source, images = self.reader.container, self.reader.source, {}
  if source.alpha and not (self.settings.alpha or self.measured_alpha or source.straight) then
    self.measured_alpha = alpha.measure(shots, span, function()
      return Reader.new(container, self.settings)
    end)
  end
  for index, shot in ipairs(shots) do
    images[index] = shot.image
  end
  local premultiplied = (self.settings.alpha or self.measured_alpha) == "premultiplied"
  native.finish(
    images,
    premultiplied,
    not (source.is_srgb or self.settings.color) and container.profile or nil
  )
end

---Gives the selected frames to `deliver`, a batch at a time.
---@param selection atlasrun.footage.Selection?
---@param deliver fun(shots: atlasrun.footage.Shot[])
---@param stream? atlasrun.Stream a source stage's, which is told what is coming and sets the size of the batches
function Footage:read(selection, deliver, stream)
  local reader, span = self.reader, self:span_of("video:read", selection)
  local container = reader.container
  if type(deliver) ~= "function" then
    errors.raise("video:read takes a function after the selection, not %s", options.show(deliver))
  end
  limits.check_frames(container, container.durations and reader:extent() or container.count, span)
  reader:pass(span, function(outlook)
    if limits.may_be_over(outlook.frames) then
      limits.check_frames(container, reader:extent(), span)
    end
    if not stream then
      return Batch.usual_size(outlook)
    end
    stream:expect(outlook.frames, span.count and 4 * outlook.crop.width * outlook.crop.height * span.count)
    return stream:batch(outlook.width, outlook.height)
  end, function(shots)
    self:finish(shots, span)
    deliver(shots)
  end)
  native.give_back_memory()
end

---The loops between `from` and `to`, the best first. It reads the video once, and keeps only thumbnails.
---@param wish atlasrun.footage.Wish?
---@return atlasrun.footage.Loop[] # empty only if no span of two frames or more is within the bounds
function Footage:find_loops(wish)
  local given = checked("video:find_loops", wish)
  local span = self:span_of("video:find_loops", { from = given.from, to = given.to })
  local search <close> = Search.new(Search.checked("video:find_loops", wish or {}, given))
  self.reader:pass(span, Batch.usual_size, function(shots)
    search:add(shots)
  end)
  return search:finish()
end

---Puts what reading had to assume into the job's report.
---@param job atlasrun.Job
function Footage:report(job)
  local name, source = self.name, self.reader.source
  if source.guess then
    job:note(("%s has no colour tag, and is read as %s; `matrix` overrides that"):format(name, source.guess))
  end
  if self.measured_alpha == "premultiplied" then
    job:note(name .. " has premultiplied alpha, which is undone; `alpha` overrides that")
  end
  if source.resized then
    job:warn(name .. " changes its size on the way; every frame is scaled to the size of the first")
  end
end

---Looks at the first frame and the packets, and decodes no more.
---@return atlasrun.footage.Description
function Footage:describe()
  local reader <close> = self.reader
  reader.source:start()
  reader.source:close()
  local layout, extent = reader.source.layout, reader:extent()
  return {
    width = layout.width,
    height = layout.height,
    duration = extent.duration,
    frames = extent.frames,
    fps = extent.frames / extent.duration,
    alpha = reader.source.alpha,
  }
end

---@param file string
---@return atlasrun.footage.Description
function footage.describe(file)
  return footage.open(file):describe()
end

---The frame that shows at a time.
---@param file string
---@param seconds? number 0 by default
---@return atlasrun.Image
function footage.frame(file, seconds)
  local image
  footage.open(file):read({ from = seconds or 0, to = seconds or 0 }, function(shots)
    image = shots[1].image
  end)
  return image
end

---Whether the colour of lossless pictures looks multiplied by its alpha. One verdict holds for them all.
---@param images atlasrun.Image[]
---@return boolean
function footage.is_premultiplied(images)
  return alpha.of_stills(images)
end

---Divides colour by alpha, in place.
---@param images atlasrun.Image[]
function footage.unpremultiply(images)
  native.finish(images, true)
end

return footage
