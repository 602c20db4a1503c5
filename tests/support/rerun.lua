-- Runs a script with the cache and then with --force, and holds the two to the same outcome.
local assert = require "luassert"
local digest = require("atlasrun.native.incremental").digest
local scene = require "stages.key.scene"

local rerun = {}

-- Writes a clip of a disc on magenta.
function rerun.film(box, folder, count, color, shift)
  for index = 1, count do
    local figure = scene.figure(48, 40, scene.disc(14 + 3 * index + (shift or 0), 20, 9, color))
    box:write(("%s/%s_%d.png"):format(folder, folder, index), scene.film(figure, scene.MAGENTA))
  end
end

local runs = 0

local function outcome(box, script, ...)
  runs = runs + 1 -- each run has a comment of another length, so that none is skipped and no line keeps its number
  local shift = ("\n"):rep(runs // 2 % 3)
  local result =
    box:script(("-- %d\n%s%s"):format(runs, shift, script), "--quiet", "--report", "report.json", ...)
  local seen = { status = result.status, out = result.out, files = box:snapshot "out", reports = {} }
  for name, bytes in pairs(seen.files) do
    seen.files[name] = digest(bytes)
  end
  seen.err = result.err:gsub("script%.lua:%d+", "script.lua")
  local cached = {}
  for index, pipeline in ipairs(result.status == 0 and box:json("report.json").pipelines or {}) do
    seen.reports[index] = { notes = pipeline.notes, warnings = #pipeline.warnings, memory = pipeline.memory }
    for at, step in ipairs(pipeline.steps) do
      seen.reports[index][at] = { step.name, step.did, step.color_error }
      cached[#cached + 1] = step.cached and step.name .. (step.cached == "some" and "*" or "") or nil
    end
  end
  return seen, table.concat(cached, " ")
end

-- Returns the steps that came from the cache, with a star if only for some sources. The outcome is in `rerun.seen`.
function rerun.check(box, script, ...)
  local seen, cached = outcome(box, script, ...)
  local forced, none = outcome(box, script, "--force", ...)
  assert.equal("", none)
  assert.same(forced, seen, script)
  rerun.seen, rerun.cached = seen, cached
  return cached
end

return rerun
