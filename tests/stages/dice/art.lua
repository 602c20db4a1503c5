-- Frames and measures for the specs of dice.
local atlas = require "atlasrun"
local support = require "support"

local art = {}

-- Paints { x, y, width, height, seed } rectangles with noise that moves with them. With `round`, ellipses.
function art.parts(width, height, parts)
  local image = atlas.image(width, height)
  for _, part in ipairs(parts) do
    local left, top, across, down, seed = table.unpack(part)
    local random = support.random(seed or 1)
    for y = 0, down - 1 do
      for x = 0, across - 1 do
        if not part.round or ((2 * x + 1) / across - 1) ^ 2 + ((2 * y + 1) / down - 1) ^ 2 <= 1 then
          image:set(left + x, top + y, random(0, 255), random(0, 255), random(0, 255), 255)
        end
      end
    end
  end
  return image
end

function art.mirrored(image, across, down)
  return support.image(image.width, image.height, function(x, y)
    return image:get(across and image.width - 1 - x or x, down and image.height - 1 - y or y)
  end)
end

-- Runs a whole pipeline, which verifies every frame. Of `steps`, `dedupe` and `trim` may be false.
function art.run(frames, dice, steps)
  steps = steps or {}
  return support.job(frames, {
    border = steps.border,
    steps.trim ~= false and atlas.trim {},
    steps.before or false,
    dice and atlas.dice(dice) or false,
    steps.dedupe ~= false and atlas.dedupe(steps.dedupe or {}),
    atlas.pack(steps.pack or { effort = 0 }),
    atlas.bleed { edge = steps.edge },
    atlas.encode { format = "png", effort = 0 },
    atlas.verify {},
  })
end

-- A frame's pieces as { x, y, width, height } in its cell.
function art.cuts(job, index)
  local cuts = {}
  for at, draw in ipairs(job.frames[index].draws) do
    cuts[at] = { draw.x, draw.y, job.pieces[draw.piece].width, job.pieces[draw.piece].height }
  end
  return cuts
end

-- The pixels of all pieces, borders included.
function art.stored(job)
  local pixels = 0
  for _, piece in ipairs(job.pieces) do
    pixels = pixels + (piece.width + 2 * job.border) * (piece.height + 2 * job.border)
  end
  return pixels
end

function art.at_most(limit, value, what)
  require("luassert").is_true(
    value <= limit,
    ("%s: %s is over %s"):format(what or "the figure", value, limit)
  )
end

return art
