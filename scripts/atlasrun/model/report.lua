-- What a run did, as data: for --report, and for the table that closes the run.
local Log = require "atlasrun.model.log"
local host = require "atlasrun.native.host"
local json = require "atlasrun.util.json"
local memory = require "atlasrun.model.memory"
local stats = require "atlasrun.model.stats"
local words = require "atlasrun.util.words"

---@class atlasrun.Result what is left of a pipeline for the end of the script; it holds no pixels
---@field name string
---@field out string
---@field write boolean
---@field stats atlasrun.Stats
---@field proof atlasrun.Proof?
---@field page_sizes integer[][]
---@field budget integer? bytes
---@field formats atlasrun.FormatMemory[]
---@field occupancy number? the share of the pages that pieces and their borders fill
---@field added atlasrun.File[] besides the atlas; the script may add more until it ends
---@field lines atlasrun.Line[]
---@field notes string[]
---@field warnings string[]
---@field index integer? its place among the script's results
---@field reopened boolean? a step has run on the job since
---@field edited boolean? the job has been edited since

local report = {}

local SCRATCH_FRAMES = 4

---@param number number
---@param places integer
---@return number
local function rounded(number, places)
  return tonumber(("%." .. places .. "f"):format(number)) or 0
end

---@param line atlasrun.Line
---@param occupancy number?
---@return table
local function step_data(line, occupancy)
  local counts = {}
  for label, count in pairs(line.counts) do
    counts[label] = count
  end
  local did, inputs, listed = {}, {}, {}
  for at, label in ipairs(line.labels) do
    did[#did + 1] = (at == 1 or line.counts[label] ~= 0) and words.counted(line.counts[label], label) or nil
  end
  did[#did + 1] = line.packed and occupancy and ("occupancy %.1f%%"):format(occupancy * 100) or nil
  for _, input in ipairs(line.inputs) do
    local key = input.kind .. " " .. input.name
    inputs[#inputs + 1], listed[key] =
      not listed[key] and json.object { [input.kind] = input.name } or nil, true
  end
  local marks = {}
  for index, mark in ipairs(line.marks or {}) do
    local box = { mark.x, mark.y, mark.width, mark.height }
    marks[index] = json.object({ frame = mark.frame, box = box, pixels = mark.pixels }, { "frame" })
  end
  return json.object({
    did = table.concat(did, ", "),
    inputs = inputs,
    marks = marks[1] and marks,
    cached = line.cached > 0 and (line.cached >= line.lanes and "all" or "some") or nil,
    name = line.name,
    seconds = rounded(math.max(line.seconds, 0), 6),
    counts = json.object(counts, line.labels),
    color_error = line.error_pixels > 0 and rounded(line.error_sum / (3 * line.error_pixels), 4) or nil,
  }, { "name", "seconds" })
end

---@param parts atlasrun.JobParts
---@param proof atlasrun.Proof?
---@return atlasrun.Result
function report.result_of(parts, proof)
  local fields, log, figures, sizes = parts.fields, parts.log, stats.count(parts), {}
  for index, page in ipairs(parts.reference and fields.pages or {}) do
    sizes[index] = { page.image.width, page.image.height }
  end
  return {
    name = fields.name,
    out = fields.out,
    write = fields.write,
    budget = parts.budget and parts.budget.bytes,
    stats = figures,
    proof = proof,
    page_sizes = sizes,
    formats = memory.by_format(parts.reference and fields.pages or {}),
    occupancy = stats.occupancy(parts, figures),
    added = parts.files,
    lines = log.lines,
    notes = log.notes,
    warnings = log.warnings,
  }
end

---@param result atlasrun.Result
---@return atlasrun.File[] # all that it writes: the pages, then what was added, and the map last
function report.files_of(result)
  if not result.write then
    return {}
  end
  local proof = result.proof
  local files = proof and table.move(proof.files, 1, #proof.files, 1, {}) or {}
  table.move(result.added, 1, #result.added, #files + 1, files)
  files[#files + 1] = proof and { name = result.name .. ".json", bytes = proof.text }
  return files
end

---@param result atlasrun.Result
---@return table[]
local function formats_data(result)
  local list, proof = {}, result.proof
  for index, entry in ipairs(result.formats) do
    local file_bytes, loss = 0, proof and proof.gpu_losses[entry.format]
    for _, file in ipairs(proof and proof.files or {}) do
      file_bytes = file_bytes + ((file.gpu or "rgba") == entry.format and #file.bytes or 0)
    end
    list[index] = json.object({
      format = entry.format,
      bytes = entry.bytes,
      pages = entry.pages,
      file_bytes = proof and file_bytes,
      error = loss and {
        color = rounded(loss.color, 4),
        alpha = rounded(loss.alpha, 4),
        psnr = loss.psnr and rounded(loss.psnr, 1),
        worst_frame = loss.worst_frame,
      },
    }, { "format", "bytes" })
  end
  return list
end

---@param result atlasrun.Result
---@return table
function report.data_of(result)
  local figures, steps, loss = result.stats, {}, result.proof and result.proof.loss
  local occupancy = result.occupancy and rounded(result.occupancy, 4)
  local total = {}
  for index, line in ipairs(result.lines) do
    steps[index] = step_data(line, occupancy)
    Log.add_old_atlas(total, line.old_atlas)
  end
  local names = {}
  for index, file in ipairs(report.files_of(result)) do
    names[index] = file.name
  end
  local scratch = 4 * SCRATCH_FRAMES * figures.scratch_px
  return json.object({
    name = result.name,
    out = result.out,
    files = names,
    verified = result.proof ~= nil,
    steps = steps,
    stats = figures,
    pages = result.page_sizes,
    occupancy = occupancy,
    draws_per_frame = rounded(figures.draws / math.max(figures.frames, 1), 2),
    memory = {
      grid_bytes = 4 * figures.cell_px,
      atlas_bytes = 4 * figures.atlas_px,
      scratch_bytes = scratch,
      formats = formats_data(result),
      budget_bytes = result.budget,
      total_bytes = 4 * figures.atlas_px + scratch,
    },
    old_atlas = total.old_atlas,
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

return report
