-- The frames and clips that some files will give, worked out before any pixel is read.
local Layers = require "atlasrun.stages.aseprite.layers"
local atlas = require "atlasrun.api"
local slices = require "atlasrun.stages.aseprite.slices"
local tags = require "atlasrun.stages.aseprite.tags"

---@class atlasrun.aseprite.Clip
---@field name string
---@field take atlasrun.aseprite.Take
---@field slice string? whose frames it plays; otherwise those of the whole canvas

---@class atlasrun.aseprite.Plan one file's
---@field path string
---@field stem string what its frames' names start with
---@field facts atlasrun.AsepriteFacts
---@field shown boolean[]
---@field shapes atlasrun.aseprite.Shape[][]
---@field is_cut boolean its slices are the frames
---@field takes atlasrun.aseprite.Take[]
---@field clips atlasrun.aseprite.Clip[]
---@field frames integer how many it gives
---@field bytes integer their size

local plan = {}

-- A file's slices times its frames, or times the entries of its clips where the slices are cut out.
local MOST_SHAPES = 1000000

---Aseprite allows names that are empty or equal. Later ones get a number.
---@param list { name: string }[]
---@param kind string
---@param file string
---@param warn fun(text: string)
local function name_apart(list, kind, file, warn)
  local given, counts = {}, {}
  for index, entry in ipairs(list) do
    entry.name = entry.name == "" and kind or entry.name
    if not atlas.text.is_name(entry.name) then
      atlas.fail("%s: the name of %s %d is not UTF-8 text; rename it in Aseprite", file, kind, index)
    end
    given[entry.name] = true
  end
  for _, entry in ipairs(list) do
    local name, last = entry.name, counts[entry.name]
    counts[name] = last or 1
    while last and given[entry.name] do
      counts[name] = counts[name] + 1
      entry.name = ("%s_%d"):format(name, counts[name])
    end
    if last == 1 then
      warn(("%s has several %ss named '%s', so the second is '%s'"):format(file, kind, name, entry.name))
    end
    given[entry.name] = true
  end
end

---@param made atlasrun.aseprite.Plan
---@param options table
---@param single boolean the step has one file, whose tags need no more to tell them apart
local function add_clips(made, options, single)
  for _, slice in ipairs(made.is_cut and made.facts.slices or { {} }) do
    for _, take in ipairs(made.takes) do
      local start = single and (take.name or slice.name) and (options.prefix or "") or made.stem .. "/"
      local name = start .. (slice.name and slice.name .. "/" or "") .. (take.name and take.name .. "/" or "")
      table.insert(made.clips, { name = name:sub(1, -2), take = take, slice = slice.name })
    end
  end
end

---@param made atlasrun.aseprite.Plan
---@param file string
---@param warn fun(text: string)
local function add_shapes(made, file, warn)
  local facts, entries, most_nines = made.facts, 0, 0
  for _, take in ipairs(made.is_cut and made.takes or {}) do
    entries = entries + #take.numbers
  end
  if #facts.slices * math.max(#facts.durations, entries) > MOST_SHAPES then
    local text = "%s: its slices times its frames are over the limit of %s; split it into several files"
    atlas.fail(text, file, atlas.text.grouped(MOST_SHAPES))
  end
  made.shapes = slices.shapes(facts)
  for _, shapes in ipairs(made.shapes) do
    most_nines = math.max(most_nines, #slices.nines(shapes))
    for _, shape in
      ipairs(made.is_cut and shapes or { { key = { box = { 0, 0, facts.width, facts.height } } } })
    do
      local _, _, width, height = table.unpack(shape.key.box)
      if math.max(width, height) > atlas.limits.side then
        local text = "%s: the slice '%s' is over the limit of %d pixels a side; make it smaller"
        atlas.fail(text, file, shape.name, atlas.limits.side)
      end
      made.frames, made.bytes = made.frames + 1, made.bytes + 4 * width * height
    end
  end
  if most_nines > 1 and not made.is_cut then
    local text = '%s has %d nine-slices, and a frame can be only one; slices = "frames" makes a frame of each'
    warn(text:format(file, most_nines))
  end
end

---@param file atlasrun.AsepriteFile
---@param options table
---@param warn fun(text: string)
---@return atlasrun.aseprite.Plan # without its layers and its clips
local function read(file, options, warn)
  local sprite <close> = atlas.codec.open_aseprite(file.path)
  local facts, shown = sprite:describe(), atlas.path.show(file.path)
  name_apart(facts.tags, "tag", shown, warn)
  name_apart(facts.slices, "slice", shown, warn)
  if facts.pixel[1] ~= facts.pixel[2] then
    local text = "%s has pixels of the shape %d:%d, and its frames have square ones; stretch them in the game"
    warn(text:format(shown, facts.pixel[1], facts.pixel[2]))
  end
  local made =
    { path = file.path, stem = (options.prefix or "") .. file.name, facts = facts, frames = 0, bytes = 0 }
  made.is_cut = options.slices == "frames" and facts.slices[1] ~= nil
  made.takes, made.clips = tags.takes(facts, shown, warn), {}
  add_shapes(made, shown, warn)
  return made
end

---@param files atlasrun.AsepriteFile[]
---@param single boolean one was asked for by name
---@param options table
---@param warn fun(text: string)
---@return atlasrun.aseprite.Plan[]
function plan.of(files, single, options, warn)
  local plans, layers, place, frames = {}, Layers.new(options), atlas.path.show(options.path), 0
  if not files[1] then
    atlas.fail("found no .aseprite or .ase file at %s; check the path", place)
  end
  local blank = {}
  for index, file in ipairs(files) do
    local made = read(file, options, warn)
    local shown, any = layers:shown(made.facts.layers)
    made.shown = shown
    add_clips(made, options, single)
    plans[index], frames, blank[#blank + 1] =
      made, frames + made.frames, not any and atlas.path.show(file.path) or nil
    if frames > atlas.limits.frames then
      local text = "%s has over the limit of %d frames; split them between pipelines"
      atlas.fail(text, place, atlas.limits.frames)
    end
  end
  layers:check_used(place)
  if blank[1] then
    local text = "no layer of %s is drawn, so the frames are empty; name a hidden layer in full in `layers`"
    warn(text:format(atlas.text.listed(blank)))
  end
  return plans
end

return plan
