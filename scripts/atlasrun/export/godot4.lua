-- A SpriteFrames resource in Godot 4's text format. The script that draws a diced frame is inside it.
local atlas = require "atlasrun.api"
local batching = require "atlasrun.export.shared.batching"
local game_data = require "atlasrun.export.godot.game_data"
local gpu = require "atlasrun.export.shared.gpu"
local needs = require "atlasrun.export.godot.needs"
local textures = require "atlasrun.export.godot.textures"
local values = require "atlasrun.export.godot.values"

---Durations count in units of the shortest, so that an even clip shows its frame rate in the editor. Godot gives each
---frame a hundredth of the unit at least, so a clip with a duration of 0 counts in milliseconds.
---@param name string
---@param clip { frames: integer[], durations: number[], loop: boolean }
---@param references string[]
---@return string
local function animation_of(name, clip, references)
  local frames, shortest, longest = {}, math.huge, 0
  for _, duration in ipairs(clip.durations) do
    shortest, longest = math.min(shortest, duration), math.max(longest, duration)
  end
  local unit = shortest > 0 and shortest or 1
  for at, index in ipairs(clip.frames) do
    local duration = atlas.json.number(clip.durations[at] / unit)
    frames[at] = ('{"duration": %s, "texture": %s}'):format(duration, references[index + 1])
  end
  return ('{\n"frames": [%s],\n"loop": %s,\n"name": &%s,\n"speed": %s\n}'):format(
    table.concat(frames, ",\n"),
    clip.loop and longest > 0,
    values.string(name),
    atlas.json.number(1000 / unit)
  )
end

---The clips, and for each frame that is in none an animation of its own, unless a clip has its name.
---@param map atlasrun.Map
---@param references string[]
---@return string
local function animations_of(map, references)
  local animations, covered = {}, {}
  for at, name in ipairs(atlas.text.sort(atlas.text.keys(map.clips))) do
    animations[at] = animation_of(name, map.clips[name], references)
    for _, index in ipairs(map.clips[name].frames) do
      covered[index + 1] = true
    end
  end
  for index, frame in ipairs(map.frames) do
    if not covered[index] and not map.clips[frame.name] then
      local still = { frames = { index - 1 }, durations = { 1000 }, loop = false }
      animations[#animations + 1] = animation_of(frame.name, still, references)
    end
  end
  return table.concat(animations, ", ")
end

---@param map atlasrun.Map
---@param images string[] the file of each page
---@return string
local function resource_of(map, images)
  local blocks = { '[gd_resource type="SpriteFrames" format=3]' }
  local references, named, events = {}, {}, {}
  for id, image in ipairs(images) do
    blocks[id + 1] = ('[ext_resource type="Texture2D" path=%s id="%d"]'):format(values.string(image), id)
  end
  for _, frame in ipairs(map.frames) do
    if textures.is_scripted(map, frame) then
      local source = values.string(atlas.asset "players/godot4.gd")
      blocks[#blocks + 1] = '[sub_resource type="GDScript" id="pieces"]\nscript/source = ' .. source
      break
    end
  end
  for index, frame in ipairs(map.frames) do
    references[index] = textures.add(blocks, map, index)
    named[index] = values.string(frame.name) .. ": " .. references[index]
  end
  for name, clip in pairs(map.clips) do
    events[name] = clip.events
  end
  blocks[#blocks + 1] = ("[resource]\nanimations = [%s]\nmetadata/frames = {\n%s\n}\nmetadata/events = %s\n"):format(
    animations_of(map, references),
    table.concat(named, ",\n"),
    values.dictionary(events, game_data.events)
  )
  return table.concat(blocks, "\n\n")
end

atlas.exporter {
  name = "godot4",
  summary = "a SpriteFrames for Godot 4, diced or not",
  options = needs.OPTIONS,
  constraints = needs.constraints,
  check_name = function(kind, name)
    local unread = kind == "pipeline" and (name:find '"' or name:find "^%.")
    return unread and "Godot imports no file with a double quote in its name, or a dot at its start"
      or values.check_name(kind, name)
  end,
  write = function(job)
    local map, images = batching.by_page(atlas.json.decode(job:atlas(), true)), {}
    for index, page in ipairs(map.pages) do
      images[index] = page.image
      if page.data then
        job:warn(
          ("godot4: %s holds data; turn off Fix Alpha Border in Godot's Import dock"):format(page.image)
        )
      end
    end
    job:add_file(job.name .. ".tres", resource_of(map, images))
    for _, format in ipairs(gpu.formats(map)) do
      local text = resource_of(map, gpu.images(job, map, format, "straight"))
      job:add_file(("%s.%s.tres"):format(job.name, format.family), text)
    end
  end,
}
