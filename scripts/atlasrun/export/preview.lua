-- One HTML page that holds the atlas, the canvas player and a viewer, and asks for nothing else.
local atlas = require "atlasrun.api"
local escape = require "atlasrun.export.shared.escape"
local modules = require "atlasrun.export.shared.modules"

local MODULES = {
  "players/atlas.js",
  "players/canvas.js",
  "preview/dom.js",
  "preview/figures.js",
  "preview/viewport.js",
  "preview/playhead.js",
  "preview/strips.js",
  "preview/views.js",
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
  data.memory.formats = nil -- it shows the ordinary pages
  return {
    name = job.name,
    stats = data.stats,
    memory = data.memory,
    loss = data.lossy_error,
    occupancy = data.occupancy and ("%.1f%%"):format(data.occupancy * 100),
    steps = steps,
  }
end

atlas.exporter {
  name = "preview",
  write = function(job)
    local pages, map, files = {}, job:atlas()
    for index, page in ipairs(files) do
      pages[index] = ('<script type="text/plain" class="page">%s</script>'):format(
        atlas.base64(page[1].bytes)
      )
    end
    -- All in one pass, so that a name which looks like a slot is never filled in itself.
    local page = atlas.asset("preview/page.html"):gsub("{{(%a+)}}", {
      name = escape.markup(job.name),
      version = atlas.version,
      style = atlas.asset "preview/style.css",
      figures = escape.script_json(atlas.json.encode(figures_of(job))),
      map = escape.script_json(map),
      pages = table.concat(pages, "\n"),
      script = modules.join(MODULES),
    })
    job:add_file(job.name .. ".preview.html", page)
  end,
}
