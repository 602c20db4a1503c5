-- The .atlas text of libGDX and Spine. Each frame is a region under its own name, and each step of a clip is one
-- more, under the clip's name with an index, which is what `findRegions` looks for.
local atlas = require "atlasrun.api"
local is_pixel_art = require "atlasrun.stages.shared.pixel_art"
local pages = require "atlasrun.export.shared.pages"
local sheets = require "atlasrun.export.shared.sheet"

---@param number number
---@return integer # the format holds nothing else
local function whole(number)
  return math.floor(number + 0.5)
end

local LARGEST_INDEX = 0x7fffffff -- a Java int

---@param kind string
---@param name string
---@return string # a field's name ends at the first colon, and loses the spaces at its end
local function field_name(kind, name)
  return kind .. "." .. name:gsub("[%c :%%]", function(byte)
    return ("%%%02X"):format(byte:byte())
  end)
end

---Boxes and points count from the cell's bottom left, as the pivot does.
---@param sprite atlasrun.Sprite
---@return string
local function game_fields(sprite)
  local lines, height = {}, sprite.cell_height
  for _, field in ipairs { { "split", sprite.slice }, { "pad", sprite.slice and sheets.padding(sprite) } } do
    if field[2] then
      local left, top, right, bottom = table.unpack(field[2])
      lines[#lines + 1] = ("  %s: %d, %d, %d, %d\n"):format(
        field[1],
        whole(left),
        whole(right),
        whole(top),
        whole(bottom)
      )
    end
  end
  for _, name in ipairs(atlas.text.keys(sprite.boxes or {})) do
    local x, y, across, down = table.unpack(sprite.boxes[name])
    local left, bottom = whole(x), whole(height - y - down)
    lines[#lines + 1] = ("  %s: %d, %d, %d, %d\n"):format(
      field_name("box", name),
      left,
      bottom,
      whole(x + across) - left,
      whole(height - y) - bottom
    )
  end
  for _, name in ipairs(atlas.text.keys(sprite.points or {})) do
    local x, y = table.unpack(sprite.points[name])
    lines[#lines + 1] = ("  %s: %d, %d\n"):format(field_name("point", name), whole(x), whole(height - y))
  end
  return table.concat(lines)
end

---@param name string
---@param sprite atlasrun.Sprite
---@return string
local function region(name, sprite)
  local bottom = sprite.cell_height - sprite.top - sprite.height
  return name
    .. ("\n  bounds: %d, %d, %d, %d"):format(sprite.x, sprite.y, sprite.width, sprite.height)
    .. ("\n  offsets: %d, %d, %d, %d"):format(sprite.left, bottom, sprite.cell_width, sprite.cell_height)
    .. (sprite.rotated and "\n  rotate: true" or "")
    .. ("\n  pivot: %d, %d\n"):format(whole(sprite.pivot[1]), whole(sprite.cell_height - sprite.pivot[2]))
    .. game_fields(sprite)
end

---@param clip atlasrun.SheetClip
---@param place integer which of the numbers in each name, from its end
---@return integer[]|false|nil # false if they do not rise; nil if a name has too few
local function numbers_at(clip, place)
  local numbers = {}
  for at, sprite in ipairs(clip.sprites) do
    local all = {}
    for digits in atlas.path.base(sprite.name):gmatch "%d+" do
      all[#all + 1] = tonumber(digits)
    end
    numbers[at] = all[#all + 1 - place]
    if not numbers[at] then
      return nil
    elseif numbers[at] <= (numbers[at - 1] or -1) or numbers[at] > LARGEST_INDEX then
      return false
    end
  end
  return numbers
end

---libGDX's own packer takes a region's index from its file's name, and its reader sorts by it. So the frames'
---numbers serve only where they rise through the clip.
---@param clip atlasrun.SheetClip
---@return integer[]?
local function numbers_of(clip)
  for place = 1, #clip.sprites[1].name do
    local numbers = numbers_at(clip, place)
    if numbers ~= false then
      return numbers
    end
  end
end

---Durations are rounded as a running total, so that the clip keeps its length.
---@param clip atlasrun.SheetClip
---@param texts string[][] of each page
local function add_clip(clip, texts)
  local time, numbers, events = 0, numbers_of(clip) or {}, {}
  for _, event in ipairs(clip.events or {}) do
    events[event[1] + 1] = (events[event[1] + 1] or "") .. ("  %s: 1\n"):format(field_name("event", event[2]))
  end
  for at, sprite in ipairs(clip.sprites) do
    local duration = whole(time + clip.durations[at]) - whole(time)
    local fields = ("  index: %d\n  duration: %d\n  loop: %d\n"):format(
      numbers[at] or at - 1,
      duration,
      clip.loop and 1 or 0
    )
    table.insert(texts[sprite.page], region(clip.name, sprite) .. fields .. (events[at] or ""))
    time = time + clip.durations[at]
  end
end

---A region of no size gives NaN when it is scaled. Where its page has no clear pixel, it gets a page that is one.
---@param job atlasrun.Job
---@param sheet atlasrun.Sheet
local function place_empty_frames(job, sheet)
  sheets.fill_empty_frames(job, sheet)
  local clear = { image = job.name .. ".libgdx.clear.png", width = 1, height = 1, sprites = {} }
  for _, sprite in ipairs(sheet.sprites) do
    if sprite.width == 0 then
      sprite.page, sprite.width, sprite.height = #sheet.pages + 1, 1, 1
      table.insert(clear.sprites, sprite)
    end
  end
  if clear.sprites[1] then
    table.insert(sheet.pages, clear)
    job:add_file(clear.image, atlas.image(1, 1):encode "png")
  end
end

---@param job atlasrun.Job
---@param sheet atlasrun.Sheet
---@param wanted "auto"|"nearest"|"linear"
---@return table<integer, boolean> # by page
local function smooth_pages(job, sheet, wanted)
  local smooth = {}
  for index, sprite in ipairs(sheet.sprites) do
    smooth[sprite.page] = smooth[sprite.page]
      or wanted == "linear"
      or wanted == "auto" and sheet.pages[sprite.page].bled and not is_pixel_art(job.frames[index].image)
  end
  return smooth
end

atlas.exporter {
  name = "libgdx",
  summary = "the .atlas text of libGDX and Spine",
  options = {
    {
      name = "filter",
      choices = { "auto", "nearest", "linear" },
      default = "auto",
      help = "auto is nearest for a page of pixel art, which has hard alpha and few colours",
    },
  },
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
  write = function(job, map, options)
    pages.copy_unreadable(job, map, "libgdx", { png = true, jpeg = true })
    local sheet, texts, frames, left_out = sheets.of(job, map, "libgdx"), {}, {}, {}
    place_empty_frames(job, sheet)
    local smooth = smooth_pages(job, sheet, options.filter)
    local scale = map.resolution and ("scale: %s\n"):format(atlas.json.number(map.resolution)) or ""
    for index, page in ipairs(sheet.pages) do
      local filter = smooth[index] and "Linear, Linear" or "Nearest, Nearest"
      local heading = "%s\nsize: %d, %d\nformat: RGBA8888\nfilter: %s\nrepeat: none\n"
      texts[index] = { heading:format(page.image, page.width, page.height, filter), scale }
    end
    for _, sprite in ipairs(sheet.sprites) do
      table.insert(texts[sprite.page], region(sprite.name, sprite))
      frames[sprite.name] = sprite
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
