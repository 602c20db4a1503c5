-- Sizes in bytes, as people type them.
local sizes = {}

local POWERS = { [""] = 0, K = 1, M = 2, G = 3 }

---"16MB" and "16 M" count in thousands, as reports do, and "16MiB" in 1,024s.
---@param text string
---@return integer? # nil if it is no size. A number other than 0 needs its unit
function sizes.parse(text)
  local digits, prefix, binary, unit = text:upper():match "^%s*([%d.]+)%s*([KMG]?)(I?)(B?)%s*$"
  local number = tonumber(digits)
  if number and (number == 0 or prefix ~= "" or unit ~= "" and binary == "") then
    return math.tointeger(number * (binary == "" and 1000 or 1024) ^ POWERS[prefix] // 1)
  end
end

return sizes
