local atlas = require "atlasrun.api"
local plan = require "atlasrun.stages.aseprite.plan"
local slices = require "atlasrun.stages.aseprite.slices"
local source_options = require "atlasrun.stages.shared.source_options"
local tags = require "atlasrun.stages.aseprite.tags"

-- The key of the whole canvas among slices' names, none of which is empty.
local CANVAS = ""

---@param file atlasrun.aseprite.Plan
---@param number integer
---@param image atlasrun.Image
---@param batch table gets the frames
---@return table<string, integer> # their places in it, by slice
local function add_frames(file, number, image, batch)
  local shapes, places, ending = file.shapes[number], {}, ("/%04d"):format(number)
  if not file.is_cut then
    local spec = slices.of_canvas(shapes, file.facts)
    spec.name, spec.image, batch[#batch + 1] = file.stem .. ending, image, spec
    return { [CANVAS] = #batch }
  end
  for _, shape in ipairs(shapes) do
    local spec, x, y, width, height = slices.of_cut(shape.key), table.unpack(shape.key.box)
    spec.name = file.stem .. "/" .. shape.name .. (file.shapes[2] and ending or "")
    spec.image = atlas.image(width, height):paste(image, -x, -y)
    batch[#batch + 1] = spec
    places[shape.name] = #batch
  end
  return places
end

---A clip that starts in a batch, as far as the batch has its frames.
---@param clip atlasrun.aseprite.Clip
---@param durations integer[]
---@param places table<integer, table<string, integer>> by the numbers of the batch's frames
---@return atlasrun.BatchClip
local function start_of(clip, durations, places)
  local started = { frames = {}, durations = {}, loop = clip.take.loop, open = not places[clip.take.to] }
  for _, number in ipairs(clip.take.numbers) do
    local place = places[number] and places[number][clip.slice or CANVAS]
    if place then
      table.insert(started.frames, place)
      table.insert(started.durations, durations[number])
    end
  end
  return started
end

---@param file atlasrun.aseprite.Plan
---@param first integer
---@param images atlasrun.Image[] the file's frames from that one on
---@return atlasrun.FrameSpec[]
---@return table<string, atlasrun.BatchClip>
local function batch_of(file, first, images)
  local batch, clips, places, durations = {}, {}, {}, file.facts.durations
  for at, image in ipairs(images) do
    places[first + at - 1] = add_frames(file, first + at - 1, image, batch)
  end
  for _, clip in ipairs(file.clips) do
    if places[clip.take.from] then
      clips[clip.name] = start_of(clip, durations, places)
    elseif clip.take.from < first then
      for number = first, math.min(clip.take.to, first + #images - 1) do
        local spec = batch[places[number][CANVAS]]
        spec.clip, spec.duration, spec.last = clip.name, durations[number], number == clip.take.to
      end
    end
  end
  return batch, clips
end

---@param file atlasrun.aseprite.Plan
---@param color atlasrun.ColorMode
---@param stream atlasrun.Stream
local function give(file, color, stream)
  local sprite <close> = atlas.codec.open_aseprite(file.path)
  local facts, shown = file.facts, atlas.path.show(file.path)
  if #sprite:describe().durations ~= #facts.durations then
    atlas.fail("%s was saved while it was being read; run again", shown)
  end
  for _, clip in ipairs(file.is_cut and {} or file.clips) do
    stream:even_clip(clip.name)
  end
  local size = stream:batch(facts.width, facts.height)
  for _, span in ipairs(tags.batches(file.takes, #facts.durations, size, not file.is_cut)) do
    local images, problem = sprite:draw(span.first, span.last, file.shown, color)
    stream:give(batch_of(file, span.first, images or atlas.fail("%s: %s", shown, problem)))
  end
end

---@type atlasrun.StageDeclaration
return {
  name = "aseprite",
  summary = "add frames from Aseprite files, with tags as clips and slices as pivots, boxes and nine-slices",
  phase = "source",
  independent = true,
  options = {
    {
      name = "path",
      type = "path",
      position = 1,
      required = true,
      help = "an .aseprite or .ase file, a folder with all below it, or a glob",
    },
    {
      name = "layers",
      type = "glob",
      help = "draw only these layers and groups; a hidden one is drawn if it is named in full",
    },
    { name = "hide", type = "glob", help = "leave out these layers and groups" },
    {
      name = "slices",
      choices = { "data", "frames" },
      default = "data",
      help = 'slices become game data; "frames" cuts each out as a frame of its own',
    },
    source_options.prefix,
    source_options.color,
  },
  adds_to = function(options, job)
    local names, found, single = {}, atlas.codec.find_aseprite(options.path, job)
    for _, file in ipairs(plan.of(found, single, options, function() end)) do
      for _, clip in ipairs(file.clips) do
        names[#names + 1] = clip.name
      end
    end
    return names
  end,
  source = function(job, options, stream)
    local frames, bytes, found, single = 0, 0, atlas.codec.find_aseprite(options.path, job)
    local files = plan.of(found, single, options, function(text)
      job:warn("aseprite: " .. text)
    end)
    for _, file in ipairs(files) do
      frames, bytes = frames + file.frames, bytes + file.bytes
    end
    stream:expect(frames, bytes)
    for _, file in ipairs(files) do
      give(file, options.color, stream)
    end
  end,
}
