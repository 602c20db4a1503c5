-- The .atlas text of libGDX and Spine. Each frame is a region under its own name, and each step of a clip is one
-- more, under the clip's name with an index, which is what `findRegions` looks for.
local atlas = require "atlasrun.api"
local pages = require "atlasrun.export.shared.pages"
local sheets = require "atlasrun.export.shared.sheet"

---@param number number
---@return integer # the format holds nothing else
local function whole(number)
  return math.floor(number + 0.5)
end

---@param name string
---@param sprite atlasrun.Sprite
---@return string
local function region(name, sprite)
  local bottom = sprite.width > 0 and sprite.cell_height - sprite.top - sprite.height or 0
  return name
    .. ("\n  bounds: %d, %d, %d, %d"):format(sprite.x, sprite.y, sprite.width, sprite.height)
    .. ("\n  offsets: %d, %d, %d, %d"):format(sprite.left, bottom, sprite.cell_width, sprite.cell_height)
    .. (sprite.rotated and "\n  rotate: true" or "")
    .. ("\n  pivot: %d, %d\n"):format(whole(sprite.pivot[1]), whole(sprite.cell_height - sprite.pivot[2]))
end

---Durations are rounded as a running total, so that the clip keeps its length.
---@param clip atlasrun.SheetClip
---@param texts string[][] of each page
local function add_clip(clip, texts)
  local time = 0
  for at, sprite in ipairs(clip.sprites) do
    local duration = whole(time + clip.durations[at]) - whole(time)
    local fields = ("  index: %d\n  duration: %d\n  loop: %d\n"):format(
      at - 1,
      duration,
      clip.loop and 1 or 0
    )
    table.insert(texts[sprite.page], region(clip.name, sprite) .. fields)
    time = time + clip.durations[at]
  end
end

atlas.exporter {
  name = "libgdx",
  constraints = { bleed_color = true },
  whole_frames = true,
  rotate = "ccw",
  check_name = function(kind, name)
    return name:find "[\r\n]" and "a name is one line"
      or name:find ":" and "a line with a colon is read as a field"
      or (name:find "^[\1- ]" or kind ~= "pipeline" and name:find "[\1- ]$") and "spaces at its ends would be cut off"
      or kind == "pipeline" and name:find "\\" and "libGDX reads a backslash in a file's name as a folder"
      or nil
  end,
  write = function(job, map)
    pages.copy_unreadable(job, map, "libgdx", { png = true, jpeg = true })
    local sheet, texts, frames, left_out = sheets.of(job, map, "libgdx"), {}, {}, {}
    for index, page in ipairs(sheet.pages) do
      local filter = page.bled and "Linear, Linear" or "Nearest, Nearest"
      local heading = "%s\nsize: %d, %d\nformat: RGBA8888\nfilter: %s\nrepeat: none\n"
      texts[index] = { heading:format(page.image, page.width, page.height, filter) }
      for _, sprite in ipairs(page.sprites) do
        table.insert(texts[index], region(sprite.name, sprite))
        frames[sprite.name] = sprite
      end
    end
    for _, clip in ipairs(sheet.clips) do
      if not frames[clip.name] then
        add_clip(clip, texts)
      elseif clip.sprites[2] or clip.sprites[1] ~= frames[clip.name] then
        left_out[#left_out + 1] = atlas.json.string(clip.name)
      end
    end
    if left_out[1] then
      local text = "libgdx: a clip that has a frame's name is left out: %s; rename the clip or the frame"
      job:warn(text:format(atlas.text.listed(left_out)))
    end
    local blocks = {}
    for index, text in ipairs(texts) do
      blocks[index] = table.concat(text)
    end
    job:add_file(job.name .. ".libgdx.atlas", table.concat(blocks, "\n"))
  end,
}
