-- What the pages take once they are loaded, in each format.
local gpu = require "atlasrun.model.gpu"

---@class atlasrun.FormatMemory
---@field format string "rgba" for the ordinary pages, or a GPU format
---@field bytes integer of all pages, mip levels included
---@field pages integer[] the bytes of each. One that lacks the format counts as the ordinary page

---@class atlasrun.ClipMemory
---@field name string of a clip, or of a frame that is in none
---@field frames integer
---@field bytes number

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

---A piece that several clips draw is split between them, and the pages' gaps between all.
---@param parts atlasrun.JobParts
---@param bytes integer of the pages
---@return atlasrun.ClipMemory[] # the largest first
function memory.by_clip(parts, bytes)
  local costs, users, total, pieces = {}, {}, 0, parts.fields.pieces
  for _, frame in ipairs(parts.roster.list) do
    local name = parts.clips:home(frame) or frame.name
    if not costs[name] then
      costs[name] = { name = name, frames = 0, bytes = 0 }
      costs[#costs + 1] = costs[name]
    end
    costs[name].frames = costs[name].frames + 1
    for _, draw in ipairs(frame.draws) do
      users[draw.piece] = users[draw.piece] or {}
      table.insert(users[draw.piece], costs[name])
    end
  end
  for index, piece in ipairs(pieces) do
    local area = (piece.width + 2 * parts.constraints.border) * (piece.height + 2 * parts.constraints.border)
    for _, cost in ipairs(users[index] or {}) do
      cost.bytes, total = cost.bytes + area / #users[index], total + area / #users[index]
    end
  end
  for _, cost in ipairs(costs) do
    cost.bytes = cost.bytes * bytes / math.max(total, 1)
  end
  table.sort(costs, function(a, b)
    return a.bytes > b.bytes or a.bytes == b.bytes and a.name < b.name
  end)
  return costs
end

return memory
