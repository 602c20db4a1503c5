-- One HTML page that holds the atlas, the canvas player and a viewer, and needs no other file.
local atlas = require "atlasrun.api"
local escape = require "atlasrun.export.shared.escape"
local modules = require "atlasrun.export.shared.modules"

-- Bounds on what the page holds besides the atlas: the sources' pictures, and the decoded pages of each GPU format.
local SOURCE_BYTES, GPU_PIXELS = 2 << 20, 16 << 20

local MODULES = {
  "players/atlas.js",
  "players/canvas.js",
  "preview/dom.js",
  "preview/geometry.js",
  "preview/embedded.js",
  "preview/figures.js",
  "preview/viewport.js",
  "preview/playhead.js",
  "preview/strips.js",
  "preview/sprites.js",
  "preview/pieces.js",
  "preview/overlays.js",
  "preview/source.js",
  "preview/seam.js",
  "preview/views.js",
  "preview/viewer.js",
  "preview/place.js",
  "preview/keys.js",
  "preview/watch.js",
  "preview/main.js",
}

---The report's figures, without its times and paths: the same inputs must give the same page.
---@param job atlasrun.Job
---@return table
local function figures_of(job)
  local data, steps = job:report(), {}
  for index, step in ipairs(data.steps) do
    steps[index] = { name = step.name, did = step.did, error = step.color_error }
  end
  return {
    name = job.name,
    stats = data.stats,
    memory = data.memory,
    clips = job:memory_by_clip(),
    loss = data.lossy_error,
    occupancy = data.occupancy and ("%.1f%%"):format(data.occupancy * 100),
    steps = steps,
  }
end

---@alias atlasrun.Embed fun(bytes: string): integer puts a file into the page, once, and gives its place from 0

---@param area atlasrun.Area
---@return table
local function plain_area(area)
  return { x = area.x, y = area.y, width = area.width, height = area.height }
end

---Where the pictures are too many, they are thinned evenly.
---@param frames atlasrun.Frame[]
---@return table<string, boolean> # by their bytes
local function affordable_pictures(frames)
  local list, kept, total = {}, {}, 0
  for _, frame in ipairs(frames) do
    local bytes = frame.source_picture and frame.source_picture.file.bytes
    if bytes and kept[bytes] == nil then
      list[#list + 1], kept[bytes], total = bytes, false, total + #bytes
    end
  end
  for index = 1, #list, total // SOURCE_BYTES + 1 do
    kept[list[index]] = true
  end
  return kept
end

---@param frames atlasrun.Frame[]
---@param embed atlasrun.Embed
---@return table[] # what the map does not say of a frame, for those that have any
local function notes_of(frames, embed)
  local notes, kept = {}, affordable_pictures(frames)
  for index, frame in ipairs(frames) do
    local picture, note = frame.source_picture, { frame = index - 1 }
    if picture and kept[picture.file.bytes] then
      note.source = { name = picture.file.name, file = embed(picture.file.bytes), area = plain_area(picture) }
    end
    for at, area in ipairs(frame.suspects or {}) do
      note.suspects = note.suspects or {}
      note.suspects[at] = plain_area(area)
    end
    notes[#notes + 1] = (note.source or note.suspects) and note or nil
  end
  return notes
end

---They are decoded here, since a browser has only the formats of its own graphics card.
---@param job atlasrun.Job
---@param map atlasrun.Map
---@param embed atlasrun.Embed
---@return table[]
local function textures_of(job, map, embed)
  local textures, spent = {}, {}
  for index, page in ipairs(map.pages) do
    for _, file in ipairs(page.gpu or {}) do
      local before = spent[file.format] or 0
      spent[file.format] = before + page.width * page.height
      local image = (before == 0 or spent[file.format] <= GPU_PIXELS) and job:decode_gpu(index, file.format)
      textures[#textures + 1] = image
          and { format = file.format, page = index - 1, file = embed(image:encode("webp", nil, 0)) }
        or nil
    end
  end
  return textures
end

atlas.exporter {
  name = "preview",
  constraints = { source_pictures = true },
  write = function(job, map)
    local scripts, places, pages, text, files = {}, {}, {}, job:atlas()
    local function embed(bytes)
      if not places[bytes] then
        places[bytes] = #scripts
        table.insert(
          scripts,
          ('<script type="text/plain" class="file">%s</script>'):format(atlas.base64(bytes))
        )
      end
      return places[bytes]
    end
    for index, page in ipairs(files) do
      pages[index] = embed(page[1].bytes)
    end
    local extras =
      { pages = pages, notes = notes_of(job.frames, embed), textures = textures_of(job, map, embed) }
    -- All in one pass, so that a name which looks like a slot is never filled in itself.
    local page = atlas.asset("preview/page.html"):gsub("{{(%a+)}}", {
      name = escape.markup(job.name),
      version = atlas.version,
      style = atlas.asset "preview/style.css" .. atlas.asset "preview/figures.css",
      figures = escape.script_json(atlas.json.encode(figures_of(job))),
      extras = escape.script_json(atlas.json.encode(extras)),
      map = escape.script_json(text),
      files = table.concat(scripts, "\n"),
      script = modules.join(MODULES),
    })
    job:add_file(job.name .. ".preview.html", (page:gsub("{{build}}", atlas.hash(page), 1)))
  end,
}
