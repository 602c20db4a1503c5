-- What a run did, as data for --report and as a table for people.
local console = require "atlasrun.console"
local host = require "atlasrun.native.host"
local json = require "atlasrun.json"
local path = require "atlasrun.path"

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
  names[#names + 1] = result.proof and result.name .. ".json" or nil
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

---@param count number
---@param plural string
---@return string
local function counted(count, plural)
  return console.grouped(count) .. " " .. (count == 1 and plural:gsub("^(%a+[^s])s%f[%A]", "%1") or plural)
end

---@param data table
---@param index integer
---@param line atlasrun.Line
---@return string
function report.what_it_did(data, index, line)
  local parts = {}
  for at, label in ipairs(line.labels) do
    parts[#parts + 1] = (at == 1 or line.counts[label] ~= 0) and counted(line.counts[label], label) or nil
  end
  if data.steps[index].name == "pack" and data.occupancy then
    parts[#parts + 1] = ("occupancy %.1f%%"):format(data.occupancy * 100)
  end
  return table.concat(parts, ", ")
end

---@param result atlasrun.Result
---@param data table
---@param paint fun(style: string, text: string): string
---@return string[]
local function step_rows(result, data, paint)
  local width = #"step"
  for _, step in ipairs(data.steps) do
    width = math.max(width, utf8.len(step.name) or #step.name)
  end
  local function row(name, time, color_error, did)
    local padding = (" "):rep(width - (utf8.len(name) or #name))
    return (
      ("  %s%s  %9s  %12s  %s")
        :format(console.plain(name), padding, time, color_error, console.plain(did))
        :gsub(" +$", "")
    )
  end
  local rows = { paint("dim", row("step", "time", "colour error", "what it did")) }
  for index, step in ipairs(data.steps) do
    local time = step.seconds < 10 and ("%.0f ms"):format(step.seconds * 1000)
      or ("%.1f s"):format(step.seconds)
    local color_error = step.color_error and ("%.2f"):format(step.color_error) or "-"
    rows[#rows + 1] = row(step.name, time, color_error, report.what_it_did(data, index, result.lines[index]))
  end
  return rows
end

---@param data table
---@param paint fun(style: string, text: string): string
---@return string[][]
local function atlas_facts(data, paint)
  local memory, stats, loss = data.memory, data.stats, data.lossy_error
  local sheet = data.pages[2] and counted(#data.pages, "pages")
    or ("%dx%d"):format(table.unpack(data.pages[1]))
  local facts = {
    {
      "decoded memory",
      ("%s as a grid sheet, %s as this atlas (%s, %.0f%% of the grid)"):format(
        console.size(memory.grid_bytes),
        paint("green", console.size(memory.atlas_bytes)),
        sheet,
        100 * memory.atlas_bytes / memory.grid_bytes
      ),
    },
    { "with a player", ("%s, four scratch frames included"):format(console.size(memory.total_bytes)) },
    { "draws a frame", ("%.1f, and %d at most"):format(data.draws_per_frame, stats.most_draws) },
  }
  facts[#facts + 1] = stats.file_bytes > 0 and { "file size", console.size(stats.file_bytes) } or nil
  facts[#facts + 1] = loss
    and {
      "lossy error",
      ("%.2f at piece edges, %.2f inside them, %.2f on the worst frame"):format(
        loss.edge,
        loss.inside,
        math.ceil(loss.worst_frame * 100) / 100
      ),
    }
  return facts
end

---@param data table
---@return string
local function files_written(data)
  local shown = table.move(data.files, 1, #data.files, 1, {})
  if #shown > 5 then
    shown = { shown[1], shown[2], counted(#shown - 3, "more"), shown[#shown] }
  end
  return console.plain(("%s in %s"):format(table.concat(shown, ", "), path.show(data.out)))
end

---@param result atlasrun.Result
---@param brief boolean one line is enough: it is one of several, and wrote nothing
---@return string
function report.as_text(result, brief)
  local data, paint = report.data_of(result), console.painter(1)
  local title = ("%s: %s"):format(
    paint("bold", console.plain(result.name)),
    counted(data.stats.frames, "frames")
  )
  if brief and data.pages[1] and not data.notes[1] then
    return ("%s, %s decoded, %.1f draws a frame (not written)\n"):format(
      title,
      console.size(data.memory.atlas_bytes),
      data.draws_per_frame
    )
  end
  local lines, facts = step_rows(result, data, paint), data.pages[1] and atlas_facts(data, paint) or {}
  table.insert(lines, 1, title .. (data.verified and ", verified" or ""))
  table.insert(lines, "")
  facts[#facts + 1] = {
    "wrote",
    data.files[1] and files_written(data)
      or result.write and "nothing: the pipeline has no encode step"
      or "nothing: write = false",
  }
  for _, note in ipairs(data.notes) do
    lines[#lines + 1] = "  " .. console.plain(note)
  end
  lines[#lines + 1] = data.notes[1] and "" or nil
  for _, fact in ipairs(facts) do
    lines[#lines + 1] = ("  %s  %s"):format(paint("dim", ("%-14s"):format(fact[1])), fact[2])
  end
  return "\n" .. table.concat(lines, "\n") .. "\n"
end

return report
