-- What exporters need of the pages' GPU formats.
local atlas = require "atlasrun.api"

local gpu = {}

-- BC7 comes first, as some desktop drivers only imitate ASTC, and save no memory with it.
local BEST_FIRST = { "bc7", "astc", "basis" }

---@param map atlasrun.Map
---@return table<integer|string, atlasrun.GpuFormat> # those that any page has: best first, and by family
function gpu.formats(map)
  local formats = {}
  for _, page in ipairs(map.pages) do
    for _, file in ipairs(page.gpu or {}) do
      local format = atlas.codec.gpu_formats[file.format]
      formats[format.family] = format
    end
  end
  for _, family in ipairs(BEST_FIRST) do
    formats[#formats + 1] = formats[family]
  end
  return formats
end

---@param page atlasrun.MapPage
---@param format atlasrun.GpuFormat
---@return string? # its own file in that format
function gpu.file(page, format)
  for _, file in ipairs(page.gpu or {}) do
    if file.format == format.name then
      return file.image
    end
  end
end

---@param job atlasrun.Job
---@param map atlasrun.Map
---@param format atlasrun.GpuFormat
---@param variant atlasrun.GpuVariant? if the engine needs copies
---@return string[] # each page's file in that format, or else the ordinary one
function gpu.images(job, map, format, variant)
  local images = variant and job:add_gpu_copies(format.name, variant) or {}
  for index, page in ipairs(map.pages) do
    images[index] = images[index] or gpu.file(page, format) or page.image
  end
  return images
end

return gpu
