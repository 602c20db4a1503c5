-- The parts of the API that stand in tables of their own: what a stage needs besides the job.
local aseprite_files = require "atlasrun.api.aseprite_files"
local cells = require "atlasrun.native.cells"
local checked = require "atlasrun.api.signatures"
local circles = require "atlasrun.native.circles"
local cover = require "atlasrun.native.cover"
local cycle = require "atlasrun.native.cycle"
local dependencies = require "atlasrun.context.dependencies"
local errors = require "atlasrun.util.errors"
local figure = require "atlasrun.native.figure"
local glob = require "atlasrun.util.glob"
local gpu = require "atlasrun.model.gpu"
local hold = require "atlasrun.native.hold"
local jobs = require "atlasrun.model.job"
local json = require "atlasrun.util.json"
local motion = require "atlasrun.native.motion"
local names = require "atlasrun.model.names"
local native_codec = require "atlasrun.native.codec"
local natural = require "atlasrun.util.natural"
local options = require "atlasrun.options"
local paths = require "atlasrun.util.path"
local picture_files = require "atlasrun.api.picture_files"
local pixels = require "atlasrun.native.pixels"
local quantize = require "atlasrun.native.quantize"
local settings = require "atlasrun.context.settings"
local shape = require "atlasrun.native.shape"
local suggest = require "atlasrun.util.suggest"
local words = require "atlasrun.util.words"

---Names, and words for messages.
---@class atlasrun.text
---@field show fun(value: any): string as a script would spell it
---@field counted fun(count: number, plural: string): string such as "1 frame" or "1,200 frames"
---@field grouped fun(number: number): string
---@field size fun(bytes: number): string
---@field listed fun(items: string[]): string the first few
---@field nearest fun(word: any, known: string[]): string?
---@field hint fun(word: any, known: string[], plural: string): string "did you mean ...?", or else all that are known
---@field keys fun(map: table): string[] its string keys, sorted, as the order of `pairs` changes from run to run
---@field sort fun(names: string[]): string[] in place, in natural order
---@field matcher fun(patterns: string|string[]): fun(name: string): boolean
---@field has_wildcard fun(pattern: string): boolean
local text = {
  show = options.show,
  counted = words.counted,
  grouped = words.grouped,
  size = words.size,
  listed = words.listed,
  nearest = suggest.nearest,
  hint = suggest.hint,
  keys = suggest.keys,
  sort = natural.sort,
  matcher = glob.matcher,
  has_wildcard = glob.has_wildcard,
}

---@param name any
---@return boolean # whether a frame or a clip can have it
function text.is_name(name)
  return (errors.try(names.checked, nil, "frame", name))
end

---@class atlasrun.path
---@field base fun(path: string): string
---@field stem fun(path: string): string without its ending too
---@field join fun(folder: string, name: string): string
---@field show fun(path: string): string an absolute one, as seen from the working folder
---@field unfit_below fun(name: any): string? why it cannot name a file below `out`
local path = {
  base = paths.base,
  stem = paths.stem,
  join = paths.join,
  show = paths.show,
  unfit_below = paths.unfit_below,
}

---Picture files. What takes a list works on all cores.
---@class atlasrun.codec
---@field formats table<string, atlasrun.Format>
---@field gpu_formats table<string, atlasrun.GpuFormat> by their names in the map
---@field missing_encoder fun(gpu_format: string): string? what to install, if its program is not there
---@field sniff fun(bytes: string): string? the name of their format
---@field decode fun(bytes: string): atlasrun.Image
---@field encode fun(images: atlasrun.Image[], format: string?, quality: integer?, effort: integer?): string[]
local codec = {
  formats = native_codec.formats,
  gpu_formats = gpu.formats,
  missing_encoder = gpu.missing,
  sniff = native_codec.sniff,
  decode = native_codec.decode,
  encode = native_codec.encode,
}

---@param label string
---@param pattern any
---@param job any
---@return string # absolute
local function checked_search(label, pattern, job)
  if not jobs.is_job(job) then
    errors.raise("%s takes a pattern and the job, not %s", label, options.show(job))
  end
  return options.convert(label, { name = "pattern", type = "path" }, pattern)
end

---Finds files as `images` does.
---@param pattern string
---@param job atlasrun.Job
---@param animations boolean? GIFs and other animated files are listed too, for `atlasrun.footage` to read
---@return atlasrun.PictureFile[]
---@return string # the folder that their names count from
function codec.find(pattern, job, animations)
  return picture_files.find(
    checked_search("atlas.codec.find", pattern, job),
    job,
    { animations = animations }
  )
end

---Finds files as `aseprite` does.
---@param pattern string
---@param job atlasrun.Job
---@return atlasrun.AsepriteFile[]
---@return boolean # whether the pattern is one file's name
function codec.find_aseprite(pattern, job)
  return aseprite_files.find(checked_search("atlas.codec.find_aseprite", pattern, job), job)
end

---Opens a file, and declares it as `atlas.depend` does.
---@param file string
---@return atlasrun.AsepriteSprite
function codec.open_aseprite(file)
  return aseprite_files.open(
    options.convert("atlas.codec.open_aseprite", { name = "file", type = "path" }, file)
  )
end

local COLOR = { name = "color", type = "choice", choices = { "srgb", "stored" } }

---Reads files, and declares them as `atlas.depend` does.
---@param files string[]
---@param color atlasrun.ColorMode?
---@return atlasrun.Image[]
function codec.load(files, color)
  options.convert("atlas.codec.load", COLOR, color or "srgb")
  local absolute = {}
  for index, file in ipairs(files) do
    absolute[index] = paths.is_absolute(file) and file or settings.resolve(file)
    dependencies.add("path", absolute[index])
  end
  local images, problem, failed = native_codec.load(absolute, color)
  return images or errors.raise("%s: %s", paths.show(absolute[failed]), problem)
end

---The native work behind the built-in Lua stages. What takes a list works on all cores.
---@class atlasrun.kernels
---@field resized fun(images: atlasrun.Image[], sizes: integer[][], filter: string?): atlasrun.Image[]
---@field solid_error fun(before: atlasrun.Image, after: atlasrun.Image): integer, integer the summed colour difference, and the pixels solid in both
---@field morph fun(firsts: atlasrun.Image[], seconds: atlasrun.Image[], times: number[]): atlasrun.Image[] between each pair, along its motion
---@field thumbnails fun(): atlasrun.Thumbnails to compare frames by
---@field figures fun(images: atlasrun.Image[], with_silhouettes: boolean?): atlasrun.Figures
---@field cover atlasrun.native.cover
---@field hold fun(images: atlasrun.Image[], clips: integer[], tolerance: integer, draws: number, border: integer, block: integer): atlasrun.Held
---@field pixel_grid fun(images: atlasrun.Image[], pitch: number?, colors: integer?): atlasrun.PixelGrid
---@field shape atlasrun.native.shape
---@field circles atlasrun.native.circles
local kernels = {
  resized = pixels.resized,
  solid_error = pixels.solid_error,
  figures = figure.find,
  cover = cover,
  morph = motion.morph,
  hold = hold.run,
  pixel_grid = cells.recover,
  thumbnails = cycle.thumbnails,
  shape = shape,
  circles = circles,
}

---New images of at most `colors` colours, made by the pngquant program. Each run of images gets one palette.
---@param images atlasrun.Image[]
---@param lengths integer[] of the runs, which add up to the number of images
---@param colors integer
---@param dither boolean
---@return atlasrun.Image[]
function kernels.quantize(images, lengths, colors, dither)
  options.integer("atlas.kernels.quantize", "colors", colors, 3, 256)
  dependencies.add("program", "pngquant")
  return quantize.run(images, lengths, colors, dither)
end

return {
  color_option = COLOR,
  text = checked("atlas.text", text, {
    counted = "count: number, plural: string",
    grouped = "number: number",
    size = "bytes: number",
    listed = "items: string[]",
    nearest = "word: any?, known: string[]",
    hint = "word: any?, known: string[], plural: string",
    keys = "map: table",
    sort = "names: string[]",
    matcher = "patterns: glob",
    has_wildcard = "pattern: string",
  }),
  path = checked("atlas.path", path, {
    base = "path: string",
    stem = "path: string",
    join = "folder: string, name: string",
    show = "path: string",
  }),
  codec = checked("atlas.codec", codec, { load = "files: string[], color: string?" }),
  kernels = checked("atlas.kernels", kernels, {
    quantize = "images: image[], lengths: integer[], colors: integer, dither: boolean?",
  }),
  json = checked("atlas.json", json, {
    object = "fields: table, order: table?",
    string = "text: string",
    number = "number: number",
    decode = "text: string, ordered: boolean?",
    keys = "object: table",
  }),
  xml = checked("atlas.xml", require "atlasrun.native.xml", { elements = "text: string" }),
}
