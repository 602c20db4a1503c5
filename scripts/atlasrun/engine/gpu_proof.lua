-- The proof of GPU textures. The ordinary pages have rebuilt every frame by then, so a frame's error is the sum of
-- the errors of the pieces that it draws.
local errors = require "atlasrun.util.errors"
local gpu = require "atlasrun.model.gpu"
local native = require "atlasrun.native.gpu"
local suggest = require "atlasrun.util.suggest"

---@class atlasrun.GpuLoss in premultiplied values, out of 255, on visible pixels
---@field color number the mean error
---@field alpha number
---@field psnr number? in dB, over all four channels; nil if nothing is lost
---@field worst_frame number the tolerance that it needs: the largest mean, in colour or alpha, of any frame and level

---@class atlasrun.Texture a page's file that is to be proved
---@field name string
---@field bytes string
---@field source atlasrun.PageSource

local gpu_proof = {}

local SUMS = { "visible", "color", "alpha", "squares", "stray" }

local STRAY = "%s: in %s, %d clear pixels show although no ink is near; pieces must not share a block, "
  .. "so list encode and atlas.pack among the pipeline's own steps, or make your packer follow job.constraints.block"
local OVER = "%s: in %s, the mean %s error of its %d visible pixels%s is %.3f, over the tolerance of %g; "
  .. "raise the tolerance%s"

---@param total table<string, integer>
---@param part table
---@return table<string, integer>
local function add(total, part)
  for _, name in ipairs(SUMS) do
    total[name] = (total[name] or 0) + (part[name] or 0)
  end
  return total
end

---@param format atlasrun.GpuFormat
---@param textures atlasrun.Texture[]
---@return table<integer, atlasrun.TextureError>[] # for each level, by the job's pieces
local function measure(format, textures)
  local levels = {}
  for _, texture in ipairs(textures) do
    local found, problem = native.measure(format.family, format.block, texture.source, texture.bytes)
    for level, list in ipairs(found or errors.raise_check("%s does not decode: %s", texture.name, problem)) do
      levels[level] = levels[level] or {}
      for piece, place in pairs(texture.source.places) do
        levels[level][piece] = list[place]
      end
    end
  end
  return levels
end

---The frame that needs the highest tolerance is named, so that one change to the script is enough.
---@param name string the format's
---@param textures atlasrun.Texture[]
---@param frames { name: string, draws: { piece: integer }[] }[]
---@param tolerance number?
---@param variant atlasrun.GpuVariant?
---@return atlasrun.GpuLoss
function gpu_proof.check(name, textures, frames, tolerance, variant)
  if not tolerance then
    errors.raise "a GPU format needs a tolerance: add atlas.verify { tolerance = 4 }, or the mean error that you accept"
  end
  local format, total, worst = gpu.find(name), add({}, {}), { mean = 0 }
  local title = variant and ("the %s copy of %s"):format(variant, name) or name
  for level, pieces in ipairs(measure(format, textures)) do
    for _, frame in ipairs(frames) do
      local sums = add({}, {})
      for _, draw in ipairs(frame.draws) do
        add(sums, pieces[draw.piece] or {})
      end
      if sums.stray > 0 then
        errors.raise_check(STRAY, frame.name, title, sums.stray)
      end
      local mean = math.max(sums.color / 3, sums.alpha) / math.max(sums.visible, 1)
      worst = mean > worst.mean and { mean = mean, frame = frame.name, level = level - 1, sums = sums }
        or worst
      add(total, level == 1 and sums or {})
    end
  end
  local needed, visible = math.ceil(worst.mean * 1000) / 1000, math.max(total.visible, 1)
  if worst.mean > tolerance then
    local kind = worst.sums.color / 3 < worst.sums.alpha and "alpha" or "colour"
    local where = worst.level > 0 and " at mip level " .. worst.level or ""
    local remedy = format.block > 4 and ", or give encode a smaller `block`" or ""
    errors.raise_check(OVER, worst.frame, title, kind, worst.sums.visible, where, needed, tolerance, remedy)
  end
  return {
    color = total.color / (3 * visible),
    alpha = total.alpha / visible,
    psnr = total.squares > 0 and 10 * math.log(255 ^ 2 * 4 * visible / total.squares, 10) or nil,
    worst_frame = needed,
  }
end

---@param read table the job as its map describes it
---@param pages atlasrun.File[][] the files of each
---@param tolerance number?
---@return table<string, atlasrun.GpuLoss> # by format
function gpu_proof.check_pages(read, pages, tolerance)
  local textures, losses, sources = {}, {}, nil
  for index, files in ipairs(pages) do
    for _, file in ipairs(files) do
      if file.gpu then
        sources, textures[file.gpu] = sources or gpu.proved_sources(read), textures[file.gpu] or {}
        table.insert(textures[file.gpu], { name = file.name, bytes = file.bytes, source = sources[index] })
      end
    end
  end
  for _, name in ipairs(suggest.keys(textures)) do
    losses[name] = gpu_proof.check(name, textures[name], read.frames, tolerance)
  end
  return losses
end

return gpu_proof
