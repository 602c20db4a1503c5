local atlas = require "atlasrun.api"

---@param name string
---@param root string
---@return string?
local function clip_of(name, root)
  local stem = name:match "^(.-)[/_%-. ]*%d+$"
  return stem == "" and (atlas.path.base(root) == "" and "frames" or atlas.path.base(root)) or stem
end

---@type table<table, { files: atlasrun.PictureFile[], clips: table<integer, string> }> by a step's options
local listings = setmetatable({}, { __mode = "k" })

---The files, with their frames' names, and the clip of each.
---@param options table
---@param job atlasrun.Job
---@return atlasrun.PictureFile[], table<integer, string>
local function list(options, job)
  if not listings[options] then
    local clips, files, root = {}, atlas.codec.find(options.path, job)
    for index, file in ipairs(files) do
      file.name = (options.prefix or "") .. file.name
      clips[index] = options.clip or clip_of(file.name, root)
    end
    listings[options] = { files = files, clips = clips }
  end
  return listings[options].files, listings[options].clips
end

---Tells the stream what is coming.
---@param stream atlasrun.Stream
---@param files atlasrun.PictureFile[]
---@param clips table<integer, string>
---@return table<string, integer> # the place of each clip's last file
local function announce(stream, files, clips)
  local bytes, lasts, uneven = 0, {}, {}
  for index, file in ipairs(files) do
    local clip = clips[index]
    bytes = bytes + 4 * file.width * file.height
    if clip then
      local before = files[lasts[clip]] or file
      lasts[clip], uneven[clip] =
        index, uneven[clip] or file.width ~= before.width or file.height ~= before.height
    end
  end
  stream:expect(#files, bytes)
  for _, clip in ipairs(atlas.text.keys(lasts)) do
    if not uneven[clip] then
      stream:even_clip(clip)
    end
  end
  return lasts
end

---@type atlasrun.StageDeclaration
return {
  name = "images",
  summary = "add frames from PNG, WebP and JPEG files, in natural order",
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
      help = "make them all one clip; otherwise names that differ only in a last number form one",
    },
    {
      name = "fps",
      type = "number",
      default = 24,
      min = 0.001,
      max = 1000,
      help = "frames a second in their clips",
    },
    { name = "loop", type = "boolean", default = true, help = "whether their clips repeat" },
    {
      name = "prefix",
      type = "string",
      help = 'put before each frame\'s name, such as "hero/", to keep two sources apart',
    },
    {
      name = "color",
      choices = { "srgb", "stored" },
      default = "srgb",
      help = 'a colour profile is converted to sRGB; "stored" keeps the values, for normal maps and other data',
    },
  },
  adds_to = function(options, job)
    local files, clips = list(options, job)
    local names = {}
    for index = 1, #files do
      names[#names + 1] = clips[index]
    end
    return names
  end,
  source = function(job, options, stream)
    local files, clips = list(options, job)
    if #files > atlas.limits.frames then
      local text = "%d images are over the limit of %d frames; split them between pipelines"
      atlas.fail(text, #files, atlas.limits.frames)
    end
    local lasts, paths, share = announce(stream, files, clips), {}, 0
    for last, file in ipairs(files) do
      paths[#paths + 1], share = file.path, share + 1 / stream:batch(file.width, file.height)
      if share > 0.999 or last == #files then
        local batch = {}
        for at, image in ipairs(atlas.codec.load(paths, options.color)) do
          local index = last - #paths + at
          batch[at] = {
            name = files[index].name,
            image = image,
            file_bytes = files[index].bytes,
            clip = clips[index],
            duration = 1000 / options.fps,
            loop = options.loop,
            last = lasts[clips[index]] == index,
          }
        end
        stream:give(batch)
        paths, share = {}, 0
      end
    end
  end,
}
