-- What the steps of a pipeline need of its layout, known before a frame is read. Each stage and exporter adds its
-- own, and the layout stages follow the sum.
local codec = require "atlasrun.native.codec"
local host = require "atlasrun.native.host"
local options = require "atlasrun.options"
local suggest = require "atlasrun.util.suggest"

---@class atlasrun.Constraints
---@field max_size integer? the longest side of a page; the least that is asked for wins
---@field block integer? pages are made of squares of this side, and none holds two pieces
---@field mipmaps integer? how many mip levels must neither mix pieces nor shimmer; the most wins
---@field border integer? round each piece; the widest wins
---@field edge "clear"|"extend"|"auto"|nil what a border takes to lie beyond a cell
---@field bleed_color boolean? `bleed` spreads colour under alpha 0
---@field whole_cells boolean? `trim` cuts nothing
---@field share "equal"|"mirrored"|nil which pieces will be stored once
---@field format string? that the pages will be encoded in
---@field source_pictures boolean? some frames get a `source_picture`

local constraints = {}

---@param a integer
---@param b integer
---@return integer
local function common_multiple(a, b)
  local multiple = a
  while multiple % b ~= 0 do
    multiple = multiple + a
  end
  return multiple
end

local FIELDS = {
  { name = "max_size", type = "integer", min = 1, max = host.limits.side, sum = math.min },
  { name = "block", type = "integer", min = 1, max = host.limits.block, sum = common_multiple },
  { name = "mipmaps", type = "integer", min = 0, max = host.limits.mipmaps, sum = math.max },
  { name = "border", type = "integer", min = 0, max = host.limits.border, sum = math.max },
  { name = "edge", type = "choice", choices = { "clear", "extend", "auto" } },
  { name = "bleed_color", type = "boolean" },
  { name = "whole_cells", type = "boolean" },
  { name = "share", type = "choice", choices = { "equal", "mirrored" } },
  { name = "format", type = "choice", choices = codec.format_names },
  { name = "source_pictures", type = "boolean" },
}

---What scripts hold of a sum. It checks each write at its line.
---@param sum atlasrun.Constraints
---@return atlasrun.Constraints
function constraints.front(sum)
  return setmetatable({}, {
    __index = sum,
    __newindex = function(_, name, value)
      local field = options.find("job.constraints", FIELDS, name)
      if value ~= nil or name == "border" then
        value = options.convert("job", field, value)
      end
      sum[name] = value
    end,
    __pairs = function()
      return next, sum, nil
    end,
  })
end

---@param sum atlasrun.Constraints
---@param wanted atlasrun.Constraints
local function add_one(sum, wanted)
  for _, name in ipairs(suggest.keys(wanted)) do
    local field = options.find("constraints", FIELDS, name) --[[@as table]]
    local value = options.convert("constraints", field, wanted[name])
    sum[name] = sum[name] and field.sum and field.sum(sum[name], value) or sum[name] or value
  end
  local texel = 1 << (sum.mipmaps or 0) -- of the last level, in pixels
  if texel > 1 then
    sum.border = math.max(sum.border or 0, texel)
  end
  if sum.max_size then
    local step = (sum.block or 1) * texel
    sum.max_size = math.max(sum.max_size // step, 1) * step
  end
end

---Where two cannot be summed, the first stands.
---@param sum atlasrun.Constraints
---@param wanted atlasrun.Constraints|atlasrun.Constraints[]
---@return atlasrun.Constraints sum
function constraints.add(sum, wanted)
  for _, part in ipairs(wanted) do
    add_one(sum, options.convert("constraints", { name = "an entry", type = "table" }, part))
  end
  add_one(sum, wanted)
  return sum
end

return constraints
