-- Base64, six bytes at a time: a page has millions.
local DIGITS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"
local CHUNK = 6 * 1024

---@type table<integer, string> two digits for each twelve bits
local TWINS = {}
for bits = 0, 4095 do
  TWINS[bits] = string.char(DIGITS:byte((bits >> 6) + 1), DIGITS:byte((bits & 63) + 1))
end

---@param bytes string
---@return string
return function(bytes)
  local padded, chunks, unpack = bytes .. ("\0"):rep(-#bytes % 6), {}, string.unpack
  for first = 1, #padded, CHUNK do
    local parts, count = {}, 0
    for at = first, math.min(first + CHUNK - 1, #padded), 6 do
      local bits = unpack(">I6", padded, at)
      parts[count + 1], parts[count + 2] = TWINS[bits >> 36], TWINS[bits >> 24 & 4095]
      parts[count + 3], parts[count + 4] = TWINS[bits >> 12 & 4095], TWINS[bits & 4095]
      count = count + 4
    end
    chunks[#chunks + 1] = table.concat(parts)
  end
  return table.concat(chunks):sub(1, (#bytes * 4 + 2) // 3) .. ("="):rep(-#bytes % 3)
end
