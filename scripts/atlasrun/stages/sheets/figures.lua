-- Decides which islands of ink make up each figure. Neighbours are weighed from the closest pair outwards, so a
-- spark always meets its nearest figure first.
local patches = require "atlasrun.stages.sheets.patches"
local touching = require "atlasrun.stages.sheets.touching"

---@class atlasrun.Cluster: atlasrun.Rect
---@field islands atlasrun.Patch[]
---@field core atlasrun.Patch the largest
---@field ink integer
---@field refused atlasrun.Strait[] those to neighbours that it has not joined

---@alias atlasrun.JoinRule fun(large: atlasrun.Cluster, small: atlasrun.Cluster, gap: number): boolean

local figures = {}

-- A spark has at most `share` of its figure's ink, and lies within `reach` times that figure's longer side.
local SPARKS = { { share = 1 / 5, reach = 1 / 3 }, { share = 1 / 50, reach = 1 } }
-- Islands with at most this share of a typical figure's ink are debris, and gather with each other.
local DEBRIS = { share = 1 / 20, reach = 1 / 4 }
-- What is this small beside a typical figure is never a frame, however far it lies from the rest.
local DUST = { share = 1 / 100, ink = 16 }

---@param box atlasrun.Rect
---@return integer
local function side_of(box)
  return math.max(box.width, box.height)
end

---The island that the median inked pixel belongs to, which no number of specks can drag down.
---@param islands atlasrun.Patch[]
---@return atlasrun.Patch
local function typical_of(islands)
  local sorted, total = {}, 0
  for _, island in ipairs(islands) do
    sorted[#sorted + 1], total =
      not island.faint and island or nil, total + (island.faint and 0 or island.ink)
  end
  table.sort(sorted, function(a, b)
    return a.ink > b.ink or a.ink == b.ink and a.label < b.label
  end)
  local sum = 0
  for _, island in ipairs(sorted) do
    sum = sum + island.ink
    if 2 * sum >= total then
      return island
    end
  end
  return islands[1]
end

---@param figure atlasrun.Cluster
---@param typical atlasrun.Patch
---@return boolean
local function is_dust(figure, typical)
  local core = figure.core
  return core.faint and figure.ink <= DEBRIS.share * typical.ink
    or core.ink <= DUST.ink and figure.ink <= DUST.share * typical.ink
end

---@param typical atlasrun.Patch
---@param most_gap integer? in place of the judgement by size
---@return atlasrun.JoinRule
local function rule_for(typical, most_gap)
  return function(large, small, gap)
    if is_dust(small, typical) and not is_dust(large, typical) then
      return true
    elseif most_gap then
      return gap <= most_gap
    end
    for _, spark in ipairs(SPARKS) do
      if small.ink <= spark.share * large.ink and gap <= spark.reach * side_of(large.core) then
        return true
      end
    end
    return math.max(large.core.ink, small.core.ink) <= DEBRIS.share * typical.ink
      and gap <= DEBRIS.reach * side_of(typical)
  end
end

---@param large atlasrun.Cluster
---@param small atlasrun.Cluster
---@param of atlasrun.Cluster[] by label
local function absorb(large, small, of)
  local box = patches.union(large, small)
  large.x, large.y, large.width, large.height = box.x, box.y, box.width, box.height
  large.ink = large.ink + small.ink
  large.core = small.core.ink > large.core.ink and small.core or large.core
  for _, island in ipairs(small.islands) do
    large.islands[#large.islands + 1], of[island.label] = island, large
  end
end

---What a spark refused is weighed again once it has joined a figure, so that a trail of sparks stays together.
---@param straits atlasrun.Strait[] the narrowest first
---@param of atlasrun.Cluster[] by label
---@param joins atlasrun.JoinRule
local function gather(straits, of, joins)
  for _, next_widest in ipairs(straits) do
    local waiting = { next_widest }
    while waiting[1] do
      local strait = table.remove(waiting)
      local large, small = of[strait.first], of[strait.second]
      if large.ink < small.ink then
        large, small = small, large
      end
      if large ~= small and joins(large, small, math.sqrt(strait.squared) - 1) then
        absorb(large, small, of)
        table.move(small.refused, 1, #small.refused, #waiting + 1, waiting)
      elseif large ~= small then
        large.refused[#large.refused + 1], small.refused[#small.refused + 1] = strait, strait
      end
    end
  end
end

---@param of atlasrun.Cluster[] by label
---@return atlasrun.Cluster[]
local function distinct(of)
  local list = {}
  for label, figure in ipairs(of) do
    list[#list + 1] = figure.core.label == label and figure or nil
  end
  return list
end

---Joins the closest figures until `count` are left.
---@param straits atlasrun.Strait[]
---@param of atlasrun.Cluster[]
---@param count integer
local function reduce(straits, of, count)
  local left = #distinct(of)
  for _, strait in ipairs(straits) do
    local a, b = of[strait.first], of[strait.second]
    if left > count and a ~= b then
      absorb(a.ink < b.ink and b or a, a.ink < b.ink and a or b, of)
      left = left - 1
    end
  end
end

---@param bodies atlasrun.Patch[]
---@param box atlasrun.Rect
---@return atlasrun.Patch
local function nearest(bodies, box)
  local best, least = bodies[1], math.huge
  for _, body in ipairs(bodies) do
    local x, y =
      2 * (body.x - box.x) + body.width - box.width, 2 * (body.y - box.y) + body.height - box.height
    if x * x + y * y < least then
      best, least = body, x * x + y * y
    end
  end
  return best
end

---Puts bodies in the place of the islands that they were parted from. A strait goes to the body nearest its far side.
---@param islands atlasrun.Patch[]
---@param straits atlasrun.Strait[]
---@param partings atlasrun.Partings
local function replace(islands, straits, partings)
  local old = table.move(islands, 1, #islands, 1, {})
  for label = 1, #islands do
    for at, body in ipairs(partings[islands[label]] or {}) do
      body.label = at == 1 and label or #islands + 1
      islands[body.label] = body
    end
  end
  for _, strait in ipairs(straits) do
    local a, b = old[strait.first], old[strait.second]
    strait.first, strait.second =
      nearest(partings[a] or { a }, b).label, nearest(partings[b] or { b }, a).label
  end
end

---@param islands atlasrun.Patch[]
---@param straits atlasrun.Strait[]
---@param gap integer?
---@return atlasrun.Cluster[] # by label
local function cluster(islands, straits, gap)
  local of, typical = {}, typical_of(islands)
  for label, island in ipairs(islands) do
    of[label] = {
      x = island.x,
      y = island.y,
      width = island.width,
      height = island.height,
      ink = island.ink,
      islands = { island },
      core = island,
      refused = {},
    }
  end
  gather(straits, of, rule_for(typical, gap))
  return of
end

---@param islands atlasrun.Patch[] at least one
---@param straits atlasrun.Strait[]
---@param options { gap: integer?, count: integer? }
---@return atlasrun.Cluster[]
function figures.of(islands, straits, options)
  local of = cluster(islands, straits, options.gap)
  local list, wanted = distinct(of), options.count
  local partings = #list ~= wanted and touching.part(list, wanted) or {}
  if next(partings) then
    replace(islands, straits, partings)
    of = cluster(islands, straits, options.gap)
  end
  if options.count then
    reduce(straits, of, options.count)
  end
  return distinct(of)
end

return figures
