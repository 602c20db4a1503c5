-- What a run did, as data: for --report, and for the table that closes the run.
local console = require "atlasrun.context.console"
local host = require "atlasrun.native.host"
local json = require "atlasrun.util.json"

local report = {}

local SCRATCH_FRAMES = 4

---@param number number
---@param places integer
---@return number
local function rounded(number, places)
  return tonumber(("%." .. places .. "f"):format(number)) or 0
end

---@param line atlasrun.Line
---@return table
local function step_data(line)
  local counts = {}
  for label, count in pairs(line.counts) do
    counts[label] = count
  end
  return json.object({
    name = line.name,
    seconds = rounded(math.max(line.seconds, 0), 6),
    counts = json.object(counts, line.labels),
    color_error = line.error_pixels > 0 and rounded(line.error_sum / (3 * line.error_pixels), 4) or nil,
  }, { "name", "seconds" })
end

---@param result atlasrun.Result
---@return string[] # below `out`, the map last
function report.files_of(result)
  local names = {}
  for _, list in ipairs { result.proof and result.proof.pages or {}, result.files } do
    for _, file in ipairs(list) do
      names[#names + 1] = file.name
    end
  end
  if result.proof then
    table.insert(names, result.name .. ".json")
  end
  return names
end

---@param result atlasrun.Result
---@return table
function report.data_of(result)
  local stats, steps, loss = result.stats, {}, result.proof and result.proof.loss
  for index, line in ipairs(result.lines) do
    steps[index] = step_data(line)
  end
  local scratch = 4 * SCRATCH_FRAMES * stats.scratch_px
  return json.object({
    name = result.name,
    out = result.out,
    files = result.write and report.files_of(result) or {},
    verified = result.proof ~= nil,
    steps = steps,
    stats = stats,
    pages = result.page_sizes,
    occupancy = result.occupancy and rounded(result.occupancy, 4),
    draws_per_frame = rounded(stats.draws / math.max(stats.frames, 1), 2),
    memory = {
      grid_bytes = 4 * stats.cell_px,
      atlas_bytes = 4 * stats.atlas_px,
      scratch_bytes = scratch,
      total_bytes = 4 * stats.atlas_px + scratch,
    },
    lossy_error = loss
      and { edge = rounded(loss.edge, 4), inside = rounded(loss.inside, 4), worst_frame = loss.worst_frame },
    notes = result.notes,
    warnings = result.warnings,
  }, { "name", "out", "files", "verified", "steps", "stats" })
end

---@param results atlasrun.Result[]
---@param seconds number the whole run's
---@return string
function report.as_json(results, seconds)
  local pipelines, usage = {}, host.usage()
  for index, result in ipairs(results) do
    pipelines[index] = report.data_of(result)
  end
  return json.encode(
    json.object({
      format = "atlasrun-report",
      version = 1,
      seconds = rounded(seconds, 6),
      processor_seconds = rounded(usage.processor_seconds, 6),
      codec_seconds = rounded(usage.codec_seconds, 6),
      peak_bytes = usage.peak_bytes,
      threads = usage.threads,
      pipelines = pipelines,
    }, { "format", "version", "seconds", "processor_seconds", "codec_seconds", "peak_bytes", "threads" }),
    4
  ) .. "\n"
end

---@param data table
---@param index integer
---@param line atlasrun.Line
---@return string
function report.what_it_did(data, index, line)
  local parts = {}
  for at, label in ipairs(line.labels) do
    if at == 1 or line.counts[label] ~= 0 then
      table.insert(parts, console.counted(line.counts[label], label))
    end
  end
  if data.steps[index].name == "pack" and data.occupancy then
    parts[#parts + 1] = ("occupancy %.1f%%"):format(data.occupancy * 100)
  end
  return table.concat(parts, ", ")
end

return report
