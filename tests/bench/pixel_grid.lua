-- Takes each picture or folder of frames in a folder to its true pixels; `key` runs first if the name says so.
local atlas = require "atlasrun"

for name in io.lines(arg[1] .. "/list.txt") do
  local steps = {
    atlas.images { arg[1] .. "/" .. name },
    name:find "keyed" and atlas.key {} or {},
    atlas.pixel_grid {},
    atlas.save_frames { name },
  }
  pcall(atlas.pipeline(name), steps)
end
