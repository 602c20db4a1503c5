-- Tries several ways to dice, writing nothing, and keeps the smallest atlas within a budget of draws.
local atlas = require "atlasrun"

local MOST_DRAWS_A_FRAME = 8

---@param name string
---@param dice table
---@param write boolean
---@return atlasrun.Stats
local function build(name, dice, write)
  return atlas.pipeline(name)({
    out = "../out",
    write = write,

    atlas.images { "../examples/sprites/flame" },
    atlas.alpha_floor {},
    atlas.trim {},
    atlas.dice(dice),
    atlas.dedupe {},
    atlas.pack {},
    write and { atlas.bleed {}, atlas.encode {}, atlas.verify {} },
  }).stats
end

local best, least = { draws = 1 }, math.huge
for _, trial in ipairs {
  { "cell 32", { cell = 32 } },
  { "band 16", { band = 16 } },
  { "band 32", { band = 32 } },
  { "draws 4", { draws = 4 } },
  { "draws 8", { draws = 8 } },
} do
  local stats = build(trial[1], trial[2], false)
  if stats.draws <= MOST_DRAWS_A_FRAME * stats.frames and stats.atlas_px < least then
    best, least = trial[2], stats.atlas_px
  end
end

build("flame", best, true)
