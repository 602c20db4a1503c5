-- Sets of numbers, kept as rising lists.
local sorted = {}

---@param list number[]
---@param number number
---@return integer # the place of the first entry above the number
local function place_above(list, number)
  local low, high = 1, #list + 1
  while low < high do
    local middle = (low + high) // 2
    if list[middle] <= number then
      low = middle + 1
    else
      high = middle
    end
  end
  return low
end

---@generic N: number
---@param list N[]
---@param number number
---@return N? # the least entry above it
function sorted.after(list, number)
  return list[place_above(list, number)]
end

---@param list number[]
---@param number number
---@param member boolean
function sorted.set(list, number, member)
  local place = place_above(list, number)
  if member and list[place - 1] ~= number then
    table.insert(list, place, number)
  elseif not member and list[place - 1] == number then
    table.remove(list, place - 1)
  end
end

return sorted
