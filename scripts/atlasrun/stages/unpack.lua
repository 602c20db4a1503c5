local atlas = require "atlasrun.api"
local cells = require "atlasrun.stages.atlases.cells"
local reading = require "atlasrun.stages.atlases.reading"
local source_options = require "atlasrun.stages.shared.source_options"

---@type table<table, atlasrun.old.Atlas> by a step's options
local readings = setmetatable({}, { __mode = "k" })

---@param options table
---@param job atlasrun.Job
---@return atlasrun.old.Atlas
local function read(options, job)
  if not readings[options] then
    local paths = atlas.files.find(options.path, job)
    if not paths[1] then
      atlas.fail("found no file at %s; check the path", atlas.path.show(options.path))
    end
    readings[options] = reading.of(paths)
  end
  return readings[options]
end

---@param job atlasrun.Job
---@param old atlasrun.old.Atlas
---@param cost atlasrun.old.Cost
local function report(job, old, cost)
  job:count_old_atlas(cost.memory, cost.files)
  if cost.doubtful then
    local text = "%s: the pages look premultiplied, but the file does not say so, and they are read as straight; "
      .. 'give unpack alpha = "premultiplied" if the game loads them so, and else "straight"'
    job:warn(text:format(atlas.path.show(old.documents[1].path)))
  end
  local scaled
  for _, document in ipairs(old.documents) do
    local shown, page = atlas.path.show(document.path), document.pages[1]
    for _, warning in ipairs(document.warnings) do
      job:warn(warning)
    end
    if page and page.guessed then
      job:note(
        ("%s does not name a page that is there, so %s is taken"):format(shown, atlas.path.show(page.path))
      )
    end
    scaled = scaled or (document.scale or 1) ~= 1 and ("%s has a scale of %g"):format(shown, document.scale)
  end
  if scaled then
    job:warn(
      scaled .. ", which the new atlas does not; frames keep their size in pixels, so scale them in the game"
    )
  end
end

---@param job atlasrun.Job
---@param old atlasrun.old.Atlas
---@return integer bytes of all cells
local function fit_all(job, old)
  local bytes, grown = 0, {}
  for _, frame in ipairs(old.frames) do
    grown[#grown + 1] = cells.fit(frame) and frame.name or nil
    bytes = bytes + 4 * frame.width * frame.height
  end
  if grown[1] then
    job:warn(
      "unpack: cells are enlarged to hold their pixels, and keep their pivots: " .. atlas.text.listed(grown)
    )
  end
  return bytes
end

---A clip must come in one batch with all its frames.
---@param old atlasrun.old.Atlas
---@return table<integer, integer> reaches by the position of a clip's first frame, that of its last
---@return table<integer, string[]> starting the clips whose first frame is there
local function spans_of(old)
  local reaches, starting = {}, {}
  for _, name in ipairs(atlas.text.keys(old.clips)) do
    local first, last = math.maxinteger, 0
    for _, frame in ipairs(old.clips[name].frames) do
      first, last = math.min(first, old.positions[frame]), math.max(last, old.positions[frame])
    end
    reaches[first], starting[first] = math.max(reaches[first] or 0, last), starting[first] or {}
    table.insert(starting[first], name)
  end
  return reaches, starting
end

---@param old atlasrun.old.Atlas
---@param clip atlasrun.old.Clip
---@param before integer frames in earlier batches
---@param options table
---@return atlasrun.Clip
local function clip_of(old, clip, before, options)
  local made = { frames = {}, durations = {}, events = clip.events }
  made.loop = options.loop or options.loop == nil and clip.loop ~= false
  for at, name in ipairs(clip.frames) do
    local position = old.positions[name]
    made.frames[at] = position - before
    made.durations[at] = (clip.durations or {})[at] or old.frames[position].duration or 1000 / options.fps
  end
  return made
end

---@param stream atlasrun.Stream
---@param old atlasrun.old.Atlas
---@param options table
local function give_all(stream, old, options)
  local reaches, starting = spans_of(old)
  local prefix, batch, clips, share, reach = options.prefix or "", {}, {}, 0, 0
  for position, frame in ipairs(old.frames) do
    for _, name in ipairs(starting[position] or {}) do
      clips[prefix .. name] = clip_of(old, old.clips[name], position - 1 - #batch, options)
    end
    local spec = { name = prefix .. frame.name, image = cells.image(frame) }
    for field, value in pairs(frame.fields) do
      spec[field] = value
    end
    table.insert(batch, spec)
    share, reach =
      share + 1 / stream:batch(frame.width, frame.height), math.max(reach, reaches[position] or 0)
    if position >= reach and share > 0.999 or position == #old.frames then
      stream:give(batch, clips)
      batch, clips, share = {}, {}, 0
    end
  end
end

---@type atlasrun.StageDeclaration
return {
  name = "unpack",
  summary = "add the frames and clips of an existing atlas: TexturePacker, Aseprite, libGDX, Sparrow or atlasrun",
  phase = "source",
  independent = true,
  options = {
    {
      name = "path",
      type = "path",
      position = 1,
      required = true,
      help = "the atlas's .json, .atlas or .xml file, or a glob if each page has its own",
    },
    { name = "image", type = "path", help = "the picture of an only page, if it is not beside that file" },
    {
      name = "fps",
      type = "number",
      default = 24,
      min = 0.001,
      max = 1000,
      help = "frames a second in clips for which the atlas has no durations",
    },
    {
      name = "loop",
      type = "boolean",
      help = "whether the clips repeat; they do unless the atlas says otherwise",
    },
    source_options.prefix,
    {
      name = "alpha",
      choices = { "auto", "straight", "premultiplied" },
      default = "auto",
      help = "whether the pages' colour is already multiplied by its alpha; auto is straight unless the atlas says",
    },
    source_options.color,
  },
  adds_to = function(options, job)
    local names = atlas.text.keys(read(options, job).clips)
    for at, name in ipairs(names) do
      names[at] = (options.prefix or "") .. name
    end
    return names
  end,
  source = function(job, options, stream)
    local old = read(options, job)
    readings[options] = nil -- it is about to hold the pages
    report(job, old, cells.load(old, options))
    stream:expect(#old.frames, fit_all(job, old))
    give_all(stream, old, options)
  end,
}
