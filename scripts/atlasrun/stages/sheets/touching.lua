-- Parts the islands that hold several figures. A neck alone proves nothing, as a dumbbell has one too: the parts must
-- look like the sheet's other figures, or the script must have counted more figures than there are islands.
local likeness = require "atlasrun.stages.sheets.likeness"
local patches = require "atlasrun.stages.sheets.patches"

---@alias atlasrun.Partings table<atlasrun.Patch, atlasrun.Patch[]>

local touching = {}

-- A body has this share of a figure's ink, or else that. No figure has two parts of over half its ink.
local BODY_SHARES = { 0.55, 0.4 }
local CROWD = 1.5 -- an island with this many figures' ink may hold two
-- The thickest joint, in % of a body's thickness: with other figures or a count to go by, and with neither.
local NECK, CHAIN_NECK = 90, 80
local LEAST_CHAIN, MOST_CHAIN = 3, 128 -- figures in an island that has no others to compare with
local SAME_SHAPE = 0.5 -- the share of two outlines that agrees
local SMALLEST = 200 -- pixels in a figure that can be judged
local MOST_MODELS, MOST_CROWDS = 16, 256

---@param a atlasrun.Patch
---@param b atlasrun.Patch
---@return boolean
local function smaller(a, b)
  return a.ink < b.ink or a.ink == b.ink and (a.y < b.y or a.y == b.y and a.x < b.x)
end

---@param patch atlasrun.Patch
---@param looks table<atlasrun.Patch, atlasrun.Look> those known so far
---@return atlasrun.Look
local function look_of(patch, looks)
  looks[patch] = looks[patch] or likeness.look(patches.picture({ patch }, patch))
  return looks[patch]
end

---@param bodies atlasrun.Patch[]
---@param model atlasrun.Patch
---@param looks table
---@return boolean
local function all_like(bodies, model, looks)
  for _, body in ipairs(bodies) do
    if not likeness.alike(look_of(body, looks), look_of(model, looks)) then
      return false
    end
  end
  return bodies[2] ~= nil
end

---@param bodies atlasrun.Patch[]
---@param looks table
---@return boolean # whether most have one outline, which the lobes of a bush or the arms of a star have not
local function repeat_one_shape(bodies, looks)
  local same = 0
  for index = 2, #bodies do
    local shape = likeness.shared_shape(look_of(bodies[index - 1], looks), look_of(bodies[index], looks))
    same = same + (shape >= SAME_SHAPE and 1 or 0)
  end
  return 2 * same > #bodies - 1
end

---@param core atlasrun.Patch
---@param models atlasrun.Patch[] the smallest first
---@param looks table
---@return atlasrun.Patch[]? # bodies that are all like one of the models
local function part_like(core, models, looks)
  local tried = 0
  for _, model in ipairs(models) do
    local fits = CROWD * model.ink <= core.ink and model.ink > CROWD * tried
    if fits and likeness.same_colors(look_of(core, looks), look_of(model, looks)) then
      tried = model.ink
      for _, share in ipairs(BODY_SHARES) do
        local bodies = patches.bodies(core, share * model.ink, NECK)
        if all_like(bodies, model, looks) then
          return bodies
        end
      end
    end
  end
end

---@param core atlasrun.Patch
---@param looks table
---@return atlasrun.Patch[]? # the most bodies that are like each other, if the island is a chain of such
local function part_chain(core, looks)
  local best, least = nil, math.max(core.ink / MOST_CHAIN, SMALLEST)
  while not best and least * LEAST_CHAIN <= core.ink do
    local bodies = patches.bodies(core, least, CHAIN_NECK)
    if #bodies < LEAST_CHAIN then
      return nil
    end
    table.sort(bodies, smaller)
    local is_row = core.width >= CROWD * bodies[#bodies].width -- a snowman is none
    best = is_row
        and all_like(bodies, bodies[(#bodies + 1) // 2], looks)
        and repeat_one_shape(bodies, looks)
        and bodies
      or nil
    least = CROWD * math.max(least, bodies[1].ink / 2)
  end
  return best
end

---@param cores atlasrun.Patch[] the smallest first
---@param looks table
---@return atlasrun.Partings
local function by_likeness(cores, looks)
  local partings, models, largest = {}, {}, cores[#cores]
  for index = 1, #cores, #cores // MOST_MODELS + 1 do
    models[#models + 1] = cores[index].ink >= SMALLEST and cores[index] or nil
  end
  local kindred = 0
  for _, model in ipairs(models) do
    kindred = kindred + (likeness.same_colors(look_of(model, looks), look_of(largest, looks)) and 1 or 0)
  end
  partings[largest] = 2 * kindred > #models and part_chain(largest, looks) or nil
  if partings[largest] then
    table.insert(models, 1, partings[largest][(#partings[largest] + 1) // 2])
  end
  for index = math.max(#cores - MOST_CROWDS, 1), #cores do
    local core = cores[index]
    partings[core] = partings[core] or part_like(core, models, looks)
  end
  return partings
end

---Parts the largest islands, whatever they look like, until there are `count` figures.
---@param cores atlasrun.Patch[] the smallest first
---@param partings atlasrun.Partings
---@param count integer
local function by_count(cores, partings, count)
  local total, found = 0, 0
  for _, core in ipairs(cores) do
    total, found = total + core.ink, found + #(partings[core] or { core })
  end
  for _, share in ipairs(BODY_SHARES) do
    for index = #cores, 1, -1 do
      local core = cores[index]
      local had = #(partings[core] or { core })
      if found < count and core.ink * count >= (had + 1 / 3) * total then
        local bodies = patches.bodies(core, share * total / count, NECK)
        if #bodies > had and found + #bodies - had <= count then
          partings[core], found = bodies, found + #bodies - had
        end
      end
    end
  end
end

---@param figures atlasrun.Cluster[]
---@param count integer? how many there should be
---@return atlasrun.Partings
function touching.part(figures, count)
  local cores = {}
  for index, figure in ipairs(figures) do
    cores[index] = figure.core
  end
  table.sort(cores, smaller)
  local partings = by_likeness(cores, {})
  by_count(cores, partings, count or 0)
  return partings
end

return touching
