-- Numbers and lists as words, for messages.
local words = {}

local MOST_LISTED = 5

---@param number number
---@return string # such as 1,234,567
function words.grouped(number)
  local whole = math.tointeger(number)
  if not whole then
    return ("%.2f"):format(number)
  end
  return (("%d"):format(whole):reverse():gsub("%d%d%d", "%0,"):reverse():gsub("^(%-?),", "%1"))
end

---@param count number
---@param plural string
---@return string
function words.counted(count, plural)
  return words.grouped(count) .. " " .. (count == 1 and plural:gsub("^(%a+[^s])s%f[%A]", "%1") or plural)
end

---The first few of a list, so that one warning can stand for hundreds.
---@param items string[]
---@return string
function words.listed(items)
  local more = #items > MOST_LISTED and (" and %s more"):format(words.grouped(#items - MOST_LISTED)) or ""
  return table.concat(items, ", ", 1, math.min(#items, MOST_LISTED)) .. more
end

---@param bytes number
---@return string
function words.size(bytes)
  if bytes < 1000 then
    return ("%.0f B"):format(bytes)
  end
  return bytes < 999950 and ("%.1f kB"):format(bytes / 1e3) or ("%.2f MB"):format(bytes / 1e6)
end

return words
