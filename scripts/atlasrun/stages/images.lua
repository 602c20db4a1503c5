local atlas = require "atlasrun.api"
local footage = require "atlasrun.footage"
local listing = require "atlasrun.stages.pictures.listing"
local source_options = require "atlasrun.stages.shared.source_options"

---@type table<table, atlasrun.ListedPicture[]> by a step's options
local listings = setmetatable({}, { __mode = "k" })

---@param options table
---@param job atlasrun.Job
---@return atlasrun.ListedPicture[]
local function list(options, job)
  if not listings[options] then
    local files, root = atlas.codec.find(options.path, job, true)
    listings[options] = listing.of(files, root, options)
  end
  return listings[options]
end

---@param file atlasrun.ListedPicture
---@param crop atlasrun.Rect
local function check_crop(file, crop)
  local shown = atlas.path.show(file.path)
  if file.patch then
    atlas.fail("%s is a nine-slice, which `crop` cannot cut; read it in an `images` step of its own", shown)
  elseif crop.x + crop.width > file.width or crop.y + crop.height > file.height then
    local text =
      "%s: crop = { %d, %d, %d, %d } reaches outside the %dx%d picture; give { x, y, width, height } within it"
    atlas.fail(text, shown, crop.x, crop.y, crop.width, crop.height, file.width, file.height)
  end
end

---Tells the stream what is coming.
---@param stream atlasrun.Stream
---@param files atlasrun.ListedPicture[]
---@param crop atlasrun.Rect?
---@return table<string, atlasrun.ListedPicture> # each clip's last file
local function announce(stream, files, crop)
  local count, bytes, lasts, uneven = 0, 0, {}, {}
  for _, file in ipairs(files) do
    local clip, size = file.clip, crop or file
    count, bytes = count + file.frames, bytes + 4 * size.width * size.height * file.frames
    if clip then
      local before = crop or lasts[clip] or file
      lasts[clip], uneven[clip] =
        file, uneven[clip] or size.width ~= before.width or size.height ~= before.height
    end
  end
  if count > atlas.limits.frames then
    local text = "%d images are over the limit of %d frames; split them between pipelines"
    atlas.fail(text, count, atlas.limits.frames)
  end
  stream:expect(count, bytes)
  for _, clip in ipairs(atlas.text.keys(lasts)) do
    if not uneven[clip] then
      stream:even_clip(clip)
    end
  end
  return lasts
end

---@param file atlasrun.ListedPicture
---@param image atlasrun.Image
---@param options table
---@param last boolean
---@return atlasrun.FrameSpec
local function still(file, image, options, last)
  local patch = file.patch
  return {
    name = file.name,
    image = image,
    file_bytes = not (options.crop or patch or file.animated) and file.bytes or nil,
    slice = patch and patch.slice,
    boxes = patch and patch.boxes,
    clip = file.clip,
    duration = 1000 / options.fps,
    loop = options.loop ~= false,
    last = last,
  }
end

---@param stream atlasrun.Stream
---@param files atlasrun.ListedPicture[]
---@param options table
---@param lasts table<string, atlasrun.ListedPicture>
local function give_stills(stream, files, options, lasts)
  local paths, batch = {}, {}
  for at, file in ipairs(files) do
    paths[at] = file.path
  end
  for at, image in ipairs(atlas.codec.load(paths, options.color)) do
    local file = files[at]
    local cut = options.crop or file.patch and { x = 1, y = 1, width = file.width, height = file.height }
    image = cut and image:crop(cut.x, cut.y, cut.width, cut.height) or image
    batch[at] = still(file, image, options, lasts[file.clip] == file)
  end
  stream:give(batch)
end

---@param stream atlasrun.Stream
---@param file atlasrun.ListedPicture
---@param options table
---@param last boolean it is its clip's last file
local function give_animation(stream, file, options, last)
  local video, number = footage.open(file.path, { crop = options.crop, color = options.color }), 0
  video:read(nil, function(shots)
    local batch = {}
    for at, shot in ipairs(shots) do
      number = number + 1
      local spec = still(file, shot.image, options, last and number == file.frames)
      if file.frames > 1 then
        spec.name, spec.duration = ("%s/%04d"):format(file.name, number), 1000 * shot.duration
        spec.loop = options.loop or options.loop == nil and video.loop
      end
      batch[at] = spec
    end
    stream:give(batch)
  end)
end

---@type atlasrun.StageDeclaration
return {
  name = "images",
  summary = "add frames from PNG, WebP, JPEG and GIF files, in natural order",
  phase = "source",
  independent = true,
  options = {
    {
      name = "path",
      type = "path",
      position = 1,
      required = true,
      help = "a file, a folder with all below it, or a glob",
    },
    {
      name = "clip",
      type = "string",
      help = "make them all one clip; otherwise numbered names form one, and so does each animated file",
    },
    {
      name = "fps",
      type = "number",
      default = 24,
      min = 0.001,
      max = 1000,
      help = "frames a second in their clips; an animated file keeps its own durations",
    },
    {
      name = "loop",
      type = "boolean",
      help = "whether their clips repeat; they do unless a file says to play once",
    },
    {
      name = "crop",
      type = "rect",
      max = atlas.limits.side,
      help = "keep only this part of each upright picture",
    },
    {
      name = "prefix",
      type = "string",
      help = 'put before each frame\'s name, such as "hero/", to keep two sources apart',
    },
    source_options.color,
  },
  adds_to = function(options, job)
    local names = {}
    for _, file in ipairs(list(options, job)) do
      names[#names + 1] = file.clip
    end
    return names
  end,
  source = function(job, options, stream)
    local files = list(options, job)
    for _, file in ipairs(files) do
      if options.crop then
        check_crop(file, options.crop)
      end
      if file.warning then
        job:warn(file.warning)
      end
    end
    local lasts, waiting, share = announce(stream, files, options.crop), {}, 0
    for index, file in ipairs(files) do
      if file.animated then
        give_animation(stream, file, options, lasts[file.clip] == file)
      else
        waiting[#waiting + 1], share = file, share + 1 / stream:batch(file.width, file.height)
        if share > 0.999 or index == #files or files[index + 1].animated then
          give_stills(stream, waiting, options, lasts)
          waiting, share = {}, 0
        end
      end
    end
  end,
}
