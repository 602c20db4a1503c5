-- The formats that a graphics card samples as they are, and a page's files in them.
local codec = require "atlasrun.native.codec"
local dependencies = require "atlasrun.context.dependencies"
local errors = require "atlasrun.util.errors"
local native = require "atlasrun.native.gpu"
local options = require "atlasrun.options"
local suggest = require "atlasrun.util.suggest"

---@class atlasrun.GpuFormat
---@field name string as the map spells it: "astc-4x4", "bc7"
---@field family string as encode's `gpu` does: "astc", "bc7"
---@field ending string of its files, after the page's own name
---@field block integer the side of one
---@field block_bytes integer
---@field whole_blocks boolean engines refuse a page that ends inside a block
---@field program string its encoder

---@class atlasrun.GpuFile
---@field format string
---@field bytes string
---@field effort integer? that it was encoded with

local gpu = {}

---@type table<string, atlasrun.GpuFormat>
gpu.formats = {}

for _, family in ipairs(native.formats) do
  for _, block in ipairs(family.blocks) do
    local name = family.blocks[2] and ("%s-%dx%d"):format(family.name, block, block) or family.name
    gpu.formats[name] = {
      name = name,
      family = family.name,
      ending = family.ending,
      block = block,
      block_bytes = native.block_bytes,
      whole_blocks = family.whole_blocks,
      program = family.program,
    }
  end
end

---The run depends on the format's program from here on.
---@param name any
---@return atlasrun.GpuFormat
function gpu.find(name)
  local format = gpu.formats[name]
  if not format then
    local hint = suggest.hint(name, suggest.keys(gpu.formats), "formats")
    errors.raise("there is no GPU format %s; %s", options.show(name), hint)
  end
  dependencies.add("program", format.program)
  return format
end

---@param name string
---@return string? # what to install, if the format's encoder is not there
function gpu.missing(name)
  return native.missing(gpu.find(name).family)
end

---A page's `gpu`, checked, since a script may have edited it.
---@param page atlasrun.Page
---@param index integer
---@return atlasrun.GpuFile[]
function gpu.files_of(page, index)
  local files, seen = page.gpu or {}, {}
  for _, file in ipairs(type(files) == "table" and files or { false }) do
    local format = type(file) == "table" and type(file.bytes) == "string" and gpu.formats[file.format]
    if not format or seen[format.family] or page.data then
      local text = "job.pages[%d].gpu must list { format =, bytes = } for different GPU formats, "
        .. "and none on a data page; correct the stage that set it"
      return errors.raise(text, index)
    end
    seen[format.family] = true
  end
  return files
end

---@class atlasrun.PageSource: atlasrun.TextureSource
---@field places table<integer, integer> the place in `pieces` of each piece of the job that lies on it

---What each page's textures are made from.
---@param job { pages: atlasrun.Page[], pieces: atlasrun.Piece[], border: integer }
---@return atlasrun.PageSource[]
function gpu.sources(job)
  local sources = {}
  for index, page in ipairs(job.pages) do
    local border = page.border or job.border
    sources[index] =
      { image = page.image, border = border, mipmaps = page.mipmaps or 0, pieces = {}, places = {} }
  end
  for index, piece in ipairs(job.pieces) do
    local source, turned = sources[piece.page], (piece.turn or 0) & 4 ~= 0
    if source then
      source.places[index] = #source.pieces + 1
      source.pieces[#source.pieces + 1] = {
        x = piece.page_x,
        y = piece.page_y,
        width = turned and piece.height or piece.width,
        height = turned and piece.width or piece.height,
      }
    end
  end
  return sources
end

---The same for textures that are to be proved. A page counts as the very pixels that rebuilt the frames.
---@param job { pages: atlasrun.Page[], pieces: atlasrun.Piece[], border: integer }
---@return atlasrun.PageSource[]
function gpu.proved_sources(job)
  local sources = gpu.sources(job)
  for index, page in ipairs(job.pages) do
    sources[index].image = page.quality and page.image or codec.decode(page.bytes)
  end
  return sources
end

---@alias atlasrun.GpuVariant "straight"|"flipped" with straight alpha, or with the bottom row first

---@param source atlasrun.TextureSource
---@param variant atlasrun.GpuVariant
function gpu.vary(source, variant)
  source.straight = variant == "straight"
  if variant == "flipped" then
    source.image = source.image:turned(2)
    for _, piece in ipairs(source.pieces) do
      piece.y = source.image.height - piece.y - piece.height
    end
  end
end

---@param name string
---@param source atlasrun.TextureSource
---@param effort integer?
---@return string
function gpu.encode(name, source, effort)
  local format = gpu.find(name)
  return native.encode(format.family, format.block, source, effort or 3)
end

return gpu
