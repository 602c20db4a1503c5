-- How one figure stands. It balances over its feet, which tells them from a tail or a staff that reaches the ground.

---@class atlasrun.Sole columns side by side that reach down to near the ground
---@field left integer
---@field right integer the column after the last
---@field bottom integer

---@class atlasrun.Stance in the cell
---@field x number between the feet
---@field y integer the ground
---@field axis number the vertical line that halves the figure's area
---@field height integer the figure's
---@field soles atlasrun.Sole[] those that it stands on

-- How far above the figure's lowest point to look for feet, as shares of its height: flat on the ground, then set
-- back in perspective, then raised. The first that carries the figure is taken, so that a hem is no foot.
local REACHES = { 1 / 16, 1 / 8, 1 / 4 }
local FLAT = 1 / 32 -- of the height: the thickness of a sole, below even a long skirt
local LEAN = 1 / 16 -- of the height: how far hair or a load may pull the axis past a pair of feet
local TRUNK = 1 / 4 -- of the fullest column's pixels; a column with fewer holds only a limb
local LONGEST_FOOT = 1 / 4 -- of the height; what lies further beyond the trunk on one side is a tail or a train
local MOST_SOLES = 16 -- more are a fringe, and count as one

---@param figure atlasrun.Figure
---@return number axis, { left: integer, right: integer } trunk
local function body_of(figure)
  local fullest, sum, axis, trunk = 0, 0, 0, {}
  for index, pixels in ipairs(figure.columns) do
    if 2 * sum < figure.area and 2 * (sum + pixels) >= figure.area then
      axis = figure.x + index - 1 + (figure.area / 2 - sum) / pixels
    end
    fullest, sum = math.max(fullest, pixels), sum + pixels
  end
  for index, pixels in ipairs(figure.columns) do
    if pixels >= TRUNK * fullest then
      trunk.left, trunk.right = trunk.left or figure.x + index - 1, figure.x + index
    end
  end
  return axis, trunk
end

---@param figure atlasrun.Figure
---@param reach number
---@return atlasrun.Sole[] # from left to right
local function soles_of(figure, reach)
  local soles, level = {}, figure.y + figure.height - reach * figure.height
  for index, bottom in ipairs(figure.bottoms) do
    local x, last = figure.x + index - 1, soles[#soles]
    if bottom > level and last and last.right == x then
      last.right, last.bottom = x + 1, math.max(last.bottom, bottom)
    elseif bottom > level then
      soles[#soles + 1] = { left = x, right = x + 1, bottom = bottom }
    end
  end
  return soles
end

---@param soles atlasrun.Sole[]
---@param trunk { left: integer, right: integer }
---@param longest number
local function cut_tails(soles, trunk, longest)
  for _, sole in ipairs(soles) do
    local on_left, on_right = trunk.left - sole.left > longest, sole.right - trunk.right > longest
    if on_left ~= on_right and sole.left < trunk.right and sole.right > trunk.left then
      sole.left, sole.right = on_left and trunk.left or sole.left, on_right and trunk.right or sole.right
    end
  end
end

---@param sole atlasrun.Sole?
---@param trunk { left: integer, right: integer }
---@return boolean?
local function under(sole, trunk)
  return sole and sole.left + sole.right > 2 * trunk.left and sole.left + sole.right < 2 * trunk.right
end

---@param figure atlasrun.Figure
---@param axis number
---@param trunk { left: integer, right: integer }
---@return atlasrun.Sole[]? # two feet that are flat on the ground, if nothing else under the trunk is
local function flat_pair(figure, axis, trunk)
  local pair, lean = {}, LEAN * figure.height
  for _, sole in ipairs(soles_of(figure, FLAT)) do
    pair[#pair + 1] = under(sole, trunk) and sole or nil
  end
  return #pair == 2 and pair[1].left - lean <= axis and axis <= pair[2].right + lean and pair or nil
end

---The neighbouring soles that carry the axis most evenly. Two that are both under the trunk are a pair of feet,
---even while the weight is on one.
---@param soles atlasrun.Sole[]
---@param axis number
---@param trunk { left: integer, right: integer }
---@return atlasrun.Sole[]?
local function carriers(soles, axis, trunk)
  if #soles > MOST_SOLES then
    return soles[1].left <= axis and axis <= soles[#soles].right and soles or nil
  end
  local best, least = nil, math.huge
  for first, a in ipairs(soles) do
    local paired = under(soles[first - 1], trunk) or under(soles[first + 1], trunk)
    for last = paired and first + 1 or first, #soles do
      local off = math.abs((a.left + soles[last].right) / 2 - axis)
      if a.left <= axis and axis <= soles[last].right and off < least then
        best, least = table.move(soles, first, last, 1, {}), off
      end
    end
  end
  return best
end

---@param figure atlasrun.Figure
---@return atlasrun.Stance
return function(figure)
  local axis, trunk = body_of(figure)
  local feet, lowest = flat_pair(figure, axis, trunk), nil
  for _, reach in ipairs(feet and {} or REACHES) do
    local soles = soles_of(figure, reach)
    cut_tails(soles, trunk, LONGEST_FOOT * figure.height)
    feet, lowest = carriers(soles, axis, trunk), lowest or soles
    if feet then
      break
    end
  end
  feet = feet or lowest
  local ground = 0
  for _, sole in ipairs(feet) do
    ground = math.max(ground, sole.bottom)
  end
  local x = (feet[1].left + feet[#feet].right) / 2
  return { x = x, y = ground, axis = axis, height = figure.height, soles = feet }
end
