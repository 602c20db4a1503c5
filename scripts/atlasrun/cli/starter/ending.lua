-- The layout and output steps of a first script.
local ending = { MANY_DRAWS = 32 }

-- Frames that are no larger gain less from dicing than its draws cost.
local WORTH_DICING, MAX_SIZE = 96, 2048

---@class atlasrun.starter.Frames
---@field side number of the largest cell, after any scaling
---@field cut_out any they have clear parts
---@field pixel_art boolean
---@field noisy boolean? they are filmed
---@field still boolean? much of them stands still, which more draws can share

---@param draft atlasrun.starter.Draft
---@param frames atlasrun.starter.Frames
function ending.add(draft, frames)
  local side = frames.side + 2
  local diced = frames.cut_out and not frames.pixel_art and side > WORTH_DICING
  if frames.noisy and not frames.pixel_art then
    draft:add(side <= MAX_SIZE, "hold {}", "stores the parts that stand still once")
  end
  draft:add_gap()
  draft:add(true, "trim {}", "cuts each frame to its ink")
  if side > MAX_SIZE and not diced then
    draft:add(
      true,
      ("dice { cell = %d }"):format(MAX_SIZE // 4 - 2),
      "cuts frames that are larger than a page"
    )
  else
    draft:add(
      diced,
      ("dice { draws = %d }"):format(frames.still and ending.MANY_DRAWS or 12),
      "more pieces a frame, less memory"
    )
  end
  draft:add(true, "dedupe {}", "stores equal pieces once")
  draft:add(true, ("pack { max_size = %d }"):format(MAX_SIZE))
  draft:add(true, "bleed {}", "no seams when it is drawn scaled")
  draft:add_gap()
  draft:add(true, ('encode { format = "%s" }'):format(frames.pixel_art and "png" or "webp"), "lossless")
  draft:add(true, "verify {}", "rebuilds every frame from the files")
  local more = (diced or side > MAX_SIZE) and 'or "mesh", "godot4", "love", "c"; other engines need no dice'
    or 'or "pixi", "phaser", "godot4"...'
  draft:add(true, 'export { "preview", "canvas" }', more)
end

return ending
