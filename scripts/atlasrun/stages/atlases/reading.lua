-- Reads the files of an existing atlas, each known by its content, and joins them into one list of frames and clips.
local Document = require "atlasrun.stages.atlases.document"
local atlas = require "atlasrun.api"
local libgdx = require "atlasrun.stages.atlases.libgdx"
local map = require "atlasrun.stages.atlases.map"
local numbering = require "atlasrun.stages.shared.numbering"
local places = require "atlasrun.stages.atlases.places"
local sparrow = require "atlasrun.stages.atlases.sparrow"
local texture_packer = require "atlasrun.stages.atlases.texture_packer"

---@class atlasrun.old.Atlas
---@field documents atlasrun.old.Document[]
---@field frames atlasrun.old.Frame[]
---@field positions table<string, integer> of the frames, by name
---@field clips table<string, atlasrun.old.Clip>

local reading = {}

local MOST_BYTES = 64 << 20

local FORMATS = "TexturePacker's or Aseprite's JSON, a libGDX .atlas, Sparrow XML, or atlasrun's map"

-- Packers keep these in the names of frames.
local ENDINGS = {
  png = true,
  jpg = true,
  jpeg = true,
  webp = true,
  gif = true,
  psd = true,
  svg = true,
  tga = true,
  bmp = true,
  tif = true,
  tiff = true,
  ase = true,
  aseprite = true,
}

---@param document atlasrun.old.Document
---@param text string
local function read_json(document, text)
  local root, problem = atlas.json.decode(text, true)
  if type(root) ~= "table" then
    local at = tonumber(tostring(problem):match "at character (%d+)") or #text
    local line = select(2, text:sub(1, at):gsub("\n", "")) + 1
    local cause = at >= #text and "it ends too early" or tostring(problem):gsub(" at character %d+", "")
    document:fail("line %d: it is not valid JSON (%s); correct it, or export the atlas again", line, cause)
  elseif root.pieces and root.pages then
    map.read(document, root)
  elseif root.frames or root.textures then
    texture_packer.read(document, root)
  else
    document:fail("this JSON has no `frames`, so it is no atlas; unpack reads %s", FORMATS)
  end
end

---@param path string
---@return atlasrun.old.Document
local function read_file(path)
  local document = Document.new(path)
  if (atlas.files.size(path) or 0) > MOST_BYTES then
    document:fail("it is over the limit of %d MiB for an atlas's data; split the atlas", MOST_BYTES >> 20)
  end
  local text, problem = atlas.files.read(path)
  text = text or document:fail("%s; check the path", problem)
  local is_wide = text:find "^\xff\xfe" or text:find "^\xfe\xff" or text:find "^.%z.%z"
  local start = text:sub(1, 4096):match "[^%s%z\xef\xbb\xbf\xfe\xff]"
  if not start then
    document:fail "the file is empty; export the atlas again"
  elseif start == "<" then
    sparrow.read(document, text)
  elseif is_wide then
    document:fail "its text is UTF-16 or UTF-32; save it as UTF-8"
  elseif start == "{" or text:find '"frames"%s*:' then
    read_json(document, text)
  elseif atlas.codec.sniff(text) then
    document:fail "this is a picture; name the atlas's data file, or cut a plain sheet with atlas.images and atlas.split"
  elseif not libgdx.read(document, text) then
    document:fail("it is no atlas of a known kind; name a file that is %s", FORMATS)
  end
  document.place = nil
  return document
end

---@param paths string[]
---@return atlasrun.old.Document[] # those files, and the ones that they link to
local function read_all(paths)
  local documents, listed = {}, {}
  for _, path in ipairs(paths) do
    listed[path] = true
  end
  paths = table.move(paths, 1, #paths, 1, {})
  for at, path in ipairs(paths) do
    local document = read_file(path)
    documents[at] = document
    for _, link in ipairs(document.links) do
      local found = places.find(document, link)
        or document:fail(
          "it goes on in %s, which is not in its folder; put that file there",
          Document.show(link)
        )
      paths[#paths + 1], listed[found] = not listed[found] and found or nil, true
    end
  end
  return documents
end

---@param frame atlasrun.old.Frame
---@return string # equal for frames that show the same
local function look_of(frame)
  local parts = { frame.width, frame.height }
  for _, draw in ipairs(frame.draws) do
    table.move(
      { tostring(draw.page), draw.x, draw.y, draw.width, draw.height, draw.turn, draw.left, draw.top },
      1,
      8,
      #parts + 1,
      parts
    )
  end
  return table.concat(parts, " ")
end

---@param old atlasrun.old.Atlas
---@param document atlasrun.old.Document
local function join(old, document)
  for _, frame in ipairs(document.frames) do
    local twin = old.frames[old.positions[frame.name]]
    if not twin then
      table.insert(old.frames, frame)
      old.positions[frame.name] = #old.frames
    elseif twin.document ~= document then
      local text = "%s has a frame %s too; unpack each file in a step of its own, with a `prefix`"
      document:fail(text, atlas.path.show(twin.document.path), Document.show(frame.name))
    elseif look_of(twin) ~= look_of(frame) then
      document:fail("two frames are named %s; rename one", Document.show(frame.name))
    end
  end
  for _, name in ipairs(atlas.text.keys(document.clips or {})) do
    local clip, known = document.clips[name], old.clips[name]
    old.clips[name] = known or clip
    local listed = {}
    for _, frame in ipairs(known and known.frames or {}) do
      listed[frame] = true
    end
    for at, frame in ipairs(known and clip.frames or {}) do -- a clip may go on from page to page
      if not listed[frame] then
        table.insert(known.frames, frame)
        known.durations = known.durations or {}
        known.durations[#known.frames], known.joined = (clip.durations or {})[at], true
      end
    end
  end
end

---@param name string
---@return string
local function without_ending(name)
  local ending = name:sub(-9):match "%.(%a+)$"
  return ending and ENDINGS[ending:lower()] and name:sub(1, -#ending - 2) or name
end

---@param old atlasrun.old.Atlas
local function number_clips(old)
  local names, stems = {}, {}
  for at, frame in ipairs(old.frames) do
    names[at] = frame.name
  end
  for at, name in ipairs(atlas.text.sort(names)) do
    stems[at] = without_ending(name)
  end
  local clips = numbering.clips(stems, atlas.path.stem(old.documents[1].path))
  for at, name in ipairs(names) do
    if clips[at] then
      local clip = old.clips[clips[at]] or { frames = {}, document = old.documents[1] }
      old.clips[clips[at]] = clip
      table.insert(clip.frames, name)
    end
  end
end

---@param old atlasrun.old.Atlas
---@param name string
local function settle_clip(old, name)
  local clip, pivot = old.clips[name], nil
  if clip.joined and not next(clip.durations) then
    atlas.text.sort(clip.frames)
  end
  for _, frame_name in ipairs(clip.frames) do
    local frame = old.frames[old.positions[frame_name]]
      or clip.document:fail(
        'the clip %s has a frame %s, which is not there; if it is on another page, name all files with a glob such as "sheet-*.json"',
        Document.show(name),
        Document.show(frame_name)
      )
    if frame.document.pivots_last then
      pivot = frame.fields.pivot or pivot
      frame.fields.pivot = pivot and { pivot[1], pivot[2] }
    end
  end
end

---@param paths string[] at least one
---@return atlasrun.old.Atlas
function reading.of(paths)
  local old, has_clips = { documents = read_all(paths), frames = {}, positions = {}, clips = {} }, false
  for _, document in ipairs(old.documents) do
    join(old, document)
    has_clips = has_clips or document.clips ~= nil
  end
  if not old.frames[1] then
    old.documents[1]:fail "it has no frames; export the atlas again"
  elseif #old.frames > atlas.limits.frames then
    atlas.fail(
      "%d frames are over the limit of %d; split them between pipelines",
      #old.frames,
      atlas.limits.frames
    )
  elseif not has_clips then
    number_clips(old)
  end
  for _, name in ipairs(atlas.text.keys(old.clips)) do
    settle_clip(old, name)
  end
  return old
end

return reading
