-- The elements of WebM and MKV: whether they are all there.

---@param file atlasrun.footage.File
---@param position integer
---@return integer? value nil for "unknown", which is all ones
---@return integer after
local function ebml_number(file, position)
  local lead, length = file:unpack(position, "B"), 1
  while lead & (256 >> length) == 0 do
    length = length + 1
    if length > 8 then
      file:damaged "a Matroska element is not valid"
    end
  end
  local ones = (1 << 7 * length) - 1
  local value = file:unpack(position, ">I" .. length) & ones
  return value ~= ones and value or nil, position + length
end

local EBML_SEGMENT = 0x08538067

---An element whose size is unknown, as in a live recording, is entered. The others are stepped over.
---@param file atlasrun.footage.File
---@return table
return function(file)
  local position = 0
  while position < file.size do
    local id, size_at = ebml_number(file, position)
    local size, body = ebml_number(file, size_at)
    position = body + (size or 0)
    file:need(position)
    if id == EBML_SEGMENT and size then
      break
    end
  end
  return { kind = "matroska" }
end
