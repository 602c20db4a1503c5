-- A SpriteFrames resource in Godot 3's text format, which Godot 4 keeps a reader for.
local atlas = require "atlasrun.api"
local escape = require "atlasrun.export.shared.escape"
local game_data = require "atlasrun.export.godot.game_data"
local gpu = require "atlasrun.export.shared.gpu"
local needs = require "atlasrun.export.godot.needs"
local sheets = require "atlasrun.export.shared.sheet"
local values = require "atlasrun.export.godot.values"

local SHORTEST_TICK, MOST_TICKS, CLOSE_ENOUGH = 5, 10000, 1

local quoted = values.string

---Godot 3 reads the first spelling and Godot 4 the second.
---@param entries atlasrun.godot.Entry[]
---@return string
local function metadata(entries)
  local old, new = {}, {}
  for index, entry in ipairs(entries) do
    old[index], new[index] =
      ('"%s": %s'):format(entry[1], entry[2]), ("metadata/%s = %s"):format(entry[1], entry[2])
  end
  return ("__meta__ = {\n%s\n}\n%s"):format(table.concat(old, ",\n"), table.concat(new, "\n"))
end

---@param clip atlasrun.SheetClip
---@param tick number milliseconds
---@return integer[] repeats
---@return number tick stretched so that the clip keeps its length
---@return number miss of the worst frame
local function in_ticks(clip, tick)
  local repeats, count, miss = {}, 0, 0
  for at, duration in ipairs(clip.durations) do
    repeats[at] = duration > 0 and math.max(math.floor(duration / tick + 0.5), 1) or 0
    count = count + repeats[at]
  end
  for at, duration in ipairs(clip.durations) do
    miss = math.max(miss, math.abs(repeats[at] * clip.duration / count - duration))
  end
  return repeats, clip.duration / count, miss
end

---An animation has one speed, so a longer frame is repeated. This finds the slowest speed that is close enough.
---@param clip atlasrun.SheetClip
---@return integer[] repeats
---@return number tick
local function timing_of(clip)
  if clip.duration == 0 then
    return { [#clip.sprites] = 1 }, 1000
  end
  local finest, shortest = math.max(SHORTEST_TICK, clip.duration / MOST_TICKS), math.huge
  for _, duration in ipairs(clip.durations) do
    shortest = duration > 0 and math.min(shortest, duration) or shortest
  end
  for parts = 1, math.min(shortest // finest, 100) do
    local repeats, tick, miss = in_ticks(clip, shortest / parts)
    if miss <= CLOSE_ENOUGH then
      return repeats, tick
    end
  end
  local repeats, tick = in_ticks(clip, finest)
  return repeats, tick
end

---@param clip atlasrun.SheetClip
---@param references table<atlasrun.Sprite, string>
---@return string animation
---@return string? events by the animation's frames
local function animation_of(clip, references)
  local frames, starts, events, repeats, tick = {}, {}, {}, timing_of(clip)
  for at, sprite in ipairs(clip.sprites) do
    starts[at] = #frames
    for _ = 1, repeats[at] or 0 do
      frames[#frames + 1] = references[sprite]
    end
  end
  for index, event in ipairs(clip.events or {}) do
    events[index] = { math.min(starts[event[1] + 1], #frames - 1), event[2] }
  end
  local layout = '{\n"frames": [ %s ],\n"loop": %s,\n"name": %s,\n"speed": %.6g\n}'
  return layout:format(table.concat(frames, ", "), clip.loop, quoted(clip.name), 1000 / tick),
    events[1] and game_data.events(events)
end

---Godot 3 and 4 name the slice's margins differently, and each passes over the other's.
---@param sprite atlasrun.Sprite a nine-slice
---@param id integer
---@return string
local function style_box_of(sprite, id)
  local frame =
    { size = { sprite.cell_width, sprite.cell_height }, slice = sprite.slice, boxes = sprite.boxes }
  return table.concat({
    ('[sub_resource type="StyleBoxTexture" id=%d]'):format(id),
    ("texture = ExtResource( %d )"):format(sprite.page),
    "region_rect = " .. values.numbers("Rect2", { sprite.x, sprite.y, sprite.width, sprite.height }),
    game_data.margins(frame, { "margin", "texture_margin" }),
  }, "\n")
end

---A region of size 0 would mean the whole page, so an empty frame is a whole cell of no page.
---@param sprite atlasrun.Sprite
---@param id integer
---@param style integer? the id of its style box
---@return string
local function texture_of(sprite, id, style)
  local lines =
    { ('[sub_resource type="AtlasTexture" id=%d]'):format(id), "resource_name = " .. quoted(sprite.name) }
  if sprite.width > 0 then
    local spare_x, spare_y = sprite.cell_width - sprite.width, sprite.cell_height - sprite.height
    lines[3] = ("atlas = ExtResource( %d )"):format(sprite.page)
    lines[4] = ("region = Rect2( %d, %d, %d, %d )"):format(sprite.x, sprite.y, sprite.width, sprite.height)
    lines[5] = ("margin = Rect2( %d, %d, %d, %d )"):format(sprite.left, sprite.top, spare_x, spare_y)
  else
    lines[3] = ("region = Rect2( 0, 0, %d, %d )"):format(sprite.cell_width, sprite.cell_height)
  end
  local x, y = escape.number(sprite.pivot[1]), escape.number(sprite.pivot[2])
  local entries = game_data.of_frame(sprite, 1)
  table.insert(entries, 1, { "pivot", ("Vector2( %s, %s )"):format(x, y) })
  entries[#entries + 1] = style and { "style_box", ("SubResource( %d )"):format(style) }
  lines[#lines + 1] = metadata(entries)
  return table.concat(lines, "\n")
end

---The clips, and for each frame that is in none an animation of its own, unless a clip has its name.
---@param sheet atlasrun.Sheet
---@return atlasrun.SheetClip[]
local function clips_of(sheet)
  local clips, covered = table.move(sheet.clips, 1, #sheet.clips, 1, {}), {}
  for _, clip in ipairs(sheet.clips) do
    covered[clip.name] = true
    for _, sprite in ipairs(clip.sprites) do
      covered[sprite.name] = true
    end
  end
  for _, sprite in ipairs(sheet.sprites) do
    clips[#clips + 1] = not covered[sprite.name]
        and { name = sprite.name, sprites = { sprite }, durations = { 1000 }, duration = 1000, loop = false }
      or nil
  end
  return clips
end

---@param sheet atlasrun.Sheet
---@param images string[] the file of each page
---@param kind string the pages' type
---@return string
local function resource_of(sheet, images, kind)
  local references, named, animations, events = {}, {}, {}, {}
  local steps = #sheet.pages + #sheet.sprites + 1
  local blocks = { ('[gd_resource type="SpriteFrames" load_steps=%d format=2]'):format(steps) }
  for id, image in ipairs(images) do
    blocks[#blocks + 1] = ('[ext_resource path=%s type="%s" id=%d]'):format(quoted(image), kind, id)
  end
  for id, sprite in ipairs(sheet.sprites) do
    local style = sprite.slice and #sheet.sprites + id
    blocks[#blocks + 1] = style and style_box_of(sprite, style)
    blocks[#blocks + 1], references[sprite] = texture_of(sprite, id, style), ("SubResource( %d )"):format(id)
    named[id] = quoted(sprite.name) .. ": " .. references[sprite]
  end
  for index, clip in ipairs(clips_of(sheet)) do
    animations[index], events[clip.name] = animation_of(clip, references)
  end
  local frames = metadata {
    { "frames", "{\n" .. table.concat(named, ",\n") .. "\n}" },
    { "events", values.dictionary(events, tostring) },
  }
  blocks[#blocks + 1] = ("[resource]\nanimations = [ %s ]\n%s\n"):format(
    table.concat(animations, ", "),
    frames
  )
  return table.concat(blocks, "\n\n")
end

atlas.exporter {
  name = "godot",
  summary = "a SpriteFrames for Godot 3",
  whole_frames = true,
  options = needs.OPTIONS,
  constraints = needs.constraints,
  check_name = values.check_name,
  write = function(job, map)
    local sheet, images = sheets.of(job, map, "godot"), {}
    for index, page in ipairs(sheet.pages) do
      images[index] = page.image
    end
    job:add_file(job.name .. ".godot.tres", resource_of(sheet, images, "Texture"))
    for _, format in ipairs(gpu.formats(map)) do -- for Godot 4 only, whose loaders go by its own name of the type
      local text = resource_of(sheet, gpu.images(job, map, format, "straight"), "Texture2D")
      job:add_file(("%s.godot.%s.tres"):format(job.name, format.family), text)
    end
  end,
}
