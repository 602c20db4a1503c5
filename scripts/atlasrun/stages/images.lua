local codec = require "atlasrun.native.codec"
local errors = require "atlasrun.util.errors"
local host = require "atlasrun.native.host"
local path = require "atlasrun.util.path"
local picture_files = require "atlasrun.api.picture_files"
local states = require "atlasrun.model.state"

---@param name string
---@param root string
---@return string?
local function clip_of(name, root)
  local stem = name:match "^(.-)[/_%-. ]*%d+$"
  return stem == "" and (path.is_root(root) and "frames" or path.base(root)) or stem
end

---Where batches may end. `scale` finds a clip's one factor in the batch where it first meets the clip, so a
---clip whose frames differ in size is never divided.
---@param files atlasrun.PictureFile[]
---@param clips (string|false)[]
---@return boolean[]
local function may_end_after(files, clips)
  local first, last, uneven = {}, {}, {}
  for index, file in ipairs(files) do
    local clip = clips[index] --[[@as any]]
    local model = first[clip] or file
    first[clip], last[clip] = model, index
    uneven[clip] = clip and (uneven[clip] or file.width ~= model.width or file.height ~= model.height)
  end
  local allowed, held_until = {}, 0
  for index, clip in ipairs(clips) do
    held_until = uneven[clip] and math.max(held_until, last[clip]) or held_until
    allowed[index] = index >= held_until
  end
  return allowed
end

---@param specs table[] each with a `path`, which makes way for its image
---@param color atlasrun.ColorMode
---@return atlasrun.FrameSpec[]
local function load(specs, color)
  local paths = {}
  for index, spec in ipairs(specs) do
    paths[index] = spec.path
  end
  local images, problem, failed = codec.load(paths, color)
  for index, image in ipairs(images or errors.raise("%s: %s", path.show(paths[failed]), problem)) do
    specs[index].image, specs[index].path = image, nil
  end
  return specs
end

---@type atlasrun.StageDeclaration
return {
  name = "images",
  summary = "add frames from PNG, WebP and JPEG files, in natural order",
  phase = "source",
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
  source = function(job, options, stream)
    local files, root = picture_files.find(options.path, job)
    if #job.frames + #files > host.limits.frames then
      errors.raise(
        "%d images are over the limit of %d frames; split them between pipelines",
        #files,
        host.limits.frames
      )
    end
    local clips, bytes, read = {}, 0, states[job].read
    for index, file in ipairs(files) do
      read.files, read.bytes = read.files + 1, read.bytes + file.bytes
      file.name = (options.prefix or "") .. file.name
      clips[index], bytes =
        options.clip or clip_of(file.name, root) or false, bytes + 4 * file.width * file.height
    end
    stream:expect(#files, bytes)
    local allowed, batch, share = may_end_after(files, clips), {}, 0
    for index, file in ipairs(files) do
      batch[#batch + 1] = {
        path = file.path,
        name = file.name,
        clip = clips[index] or nil,
        duration = 1000 / options.fps,
        loop = options.loop,
      }
      share = share + 1 / stream:batch(file.width, file.height)
      if share > 0.999 and allowed[index] or index == #files then
        stream:add(load(batch, options.color))
        batch, share = {}, 0
      end
    end
  end,
}
