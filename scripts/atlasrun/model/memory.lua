-- What the pages take once they are loaded, in each format.
local gpu = require "atlasrun.model.gpu"

---@class atlasrun.FormatMemory
---@field format string "rgba" for the ordinary pages, or a GPU format
---@field bytes integer of all pages, mip levels included
---@field pages integer[] the bytes of each. One that lacks the format counts as the ordinary page

local memory = {}

---With mipmaps, every level down to one pixel counts, as most engines hold them all.
---@param width integer
---@param height integer
---@param mipmaps integer?
---@param name string? of a GPU format
---@return integer
function memory.of_page(width, height, mipmaps, name)
  local format, bytes = gpu.formats[name] or { block = 1, block_bytes = 4 }, 0
  repeat
    local columns, rows =
      (math.max(width, 1) - 1) // format.block + 1, (math.max(height, 1) - 1) // format.block + 1
    bytes, width, height = bytes + columns * rows * format.block_bytes, width // 2, height // 2
  until (mipmaps or 0) == 0 or width + height == 0
  return bytes
end

---@param pages atlasrun.Page[]
---@return atlasrun.FormatMemory[] # the ordinary pages first
function memory.by_format(pages)
  local list, has = { { format = "rgba", bytes = 0, pages = {} } }, { rgba = {} }
  for index, page in ipairs(pages) do
    for _, file in ipairs(gpu.files_of(page, index)) do
      list[#list + 1] = not has[file.format] and { format = file.format, bytes = 0, pages = {} } or nil
      has[file.format] = has[file.format] or {}
      has[file.format][index] = file.format
    end
  end
  for _, entry in ipairs(list) do
    for index, page in ipairs(pages) do
      entry.pages[index] =
        memory.of_page(page.image.width, page.image.height, page.mipmaps, has[entry.format][index])
      entry.bytes = entry.bytes + entry.pages[index]
    end
  end
  return list
end

return memory
