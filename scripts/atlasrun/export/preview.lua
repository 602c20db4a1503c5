-- One HTML page that holds the atlas, the canvas player and a viewer, and asks for nothing else.
local atlas = require "atlasrun"
local embedded = require "atlasrun.native.embedded"
local escape = require "atlasrun.export.shared.escape"
local json = require "atlasrun.util.json"
local modules = require "atlasrun.export.shared.modules"
local proof = require "atlasrun.engine.proof"
local report = require "atlasrun.model.report"
local states = require "atlasrun.model.state"
local stats = require "atlasrun.model.stats"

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
---@param proved atlasrun.Proof
---@return table
local function figures_of(job, proved)
  local state, lines, steps = states[job], {}, {}
  for _, line in ipairs(state.lines) do
    lines[#lines + 1] = line ~= state.line and line or nil
  end
  local result = { stats = job.stats, lines = lines, proof = proved }
  result.occupancy = stats.occupancy(job, result.stats)
  local data = report.data_of(result --[[@as atlasrun.Result]])
  for index, step in ipairs(data.steps) do
    local did = report.what_it_did(data, index, lines[index])
    steps[index] = { name = step.name, did = did, error = step.color_error }
  end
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
    local proved, pages = proof.ensure(job), {}
    for index, page in ipairs(proved.pages) do
      pages[index] = ('<script type="text/plain" class="page">%s</script>'):format(atlas.base64(page.bytes))
    end
    -- All in one pass, so that a name which looks like a slot is never filled in itself.
    local page = assert(embedded.read "preview/page.html"):gsub("{{(%a+)}}", {
      name = escape.markup(job.name),
      version = atlas.version,
      style = embedded.read "preview/style.css",
      figures = escape.script_json(json.encode(figures_of(job, proved))),
      map = escape.script_json(proved.text),
      pages = table.concat(pages, "\n"),
      script = modules.join(MODULES),
    })
    job:add_file(job.name .. ".preview.html", page)
  end,
}
