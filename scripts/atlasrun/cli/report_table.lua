-- The table that closes a run, for people.
local console = require "atlasrun.context.console"
local path = require "atlasrun.util.path"
local report = require "atlasrun.model.report"
local words = require "atlasrun.util.words"

local report_table = {}

---@alias atlasrun.Painter fun(style: string, text: string): string

-- With less room than this beside its label, a text goes underneath.
local LEAST_COLUMNS = 20

-- Frames whose ink fills this share of their cells leave nothing to save.
local FULL = 0.9
local NO_SAVING = "this atlas is no smaller than a grid sheet"
local TOO_FULL =
  ", as the frames are nearly full; if they have a backdrop, remove it with atlas.key or atlas.mask"
local TOO_LOOSE = "; try atlas.alpha_floor, atlas.trim, atlas.dice, or border = 0"

---@param text string
---@return integer
local function columns_of(text)
  local visible = text:gsub("\27%[[%d;]*m", "")
  return utf8.len(visible) or #visible
end

---A label and its text. On a terminal, a text that is too long is folded between words, clear of the label.
---@param label string
---@param text string
---@return string
local function folded(label, text)
  local width, used = console.width(1) or math.huge, columns_of(label)
  if used + columns_of(text) <= width then
    return ((label .. text):gsub(" +$", ""))
  end
  local indent = width - used >= LEAST_COLUMNS and used or 4
  local parts, gap = { label }, ""
  for word in text:gmatch "%S+" do
    if used + #gap + columns_of(word) > width and used > indent then
      gap, used = "\n" .. (" "):rep(indent), indent
    else
      used = used + #gap
    end
    table.insert(parts, gap .. word)
    gap, used = " ", used + columns_of(word)
  end
  return table.concat(parts)
end

---@param data table
---@param paint atlasrun.Painter
---@return string[]
local function step_rows(data, paint)
  local width = #"step"
  for _, step in ipairs(data.steps) do
    width = math.max(width, columns_of(console.plain(step.name)))
  end
  local function row(name, time, color_error, did)
    local padding = (" "):rep(width - columns_of(name))
    return folded(("  %s%s  %9s  %12s  "):format(name, padding, time, color_error), did)
  end
  local rows = { paint("dim", row("step", "time", "colour error", "what it did")) }
  for _, step in ipairs(data.steps) do
    local time = step.seconds < 10 and ("%.0f ms"):format(step.seconds * 1000)
      or ("%.1f s"):format(step.seconds)
    time = step.cached == "all" and "cached" or time
    local color_error = step.color_error and ("%.2f"):format(step.color_error) or "-"
    table.insert(rows, row(console.plain(step.name), time, color_error, console.plain(step.did)))
  end
  return rows
end

---@param entry table of the report's memory.formats
---@param paint atlasrun.Painter
---@return string[] # a label and its text
local function format_fact(entry, paint)
  local text, loss = paint("green", words.size(entry.bytes)) .. " in memory", entry.error
  if loss then
    text = ("%s, %s as files; %s, error %.2f in colour and %.2f in alpha, %.2f on the worst frame"):format(
      text,
      words.size(entry.file_bytes),
      loss.psnr and ("%.1f dB"):format(loss.psnr) or "no loss",
      loss.color,
      loss.alpha,
      math.ceil(loss.worst_frame * 100) / 100
    )
  end
  return { entry.format == "rgba" and "with mipmaps" or "as " .. entry.format, text }
end

---@param data table
---@param paint atlasrun.Painter
---@return string[][] # labels and their texts
local function atlas_facts(data, paint)
  local memory, stats, loss = data.memory, data.stats, data.lossy_error
  local sheet = data.pages[2] and words.counted(#data.pages, "pages")
    or ("%dx%d"):format(table.unpack(data.pages[1]))
  local facts = {
    {
      "decoded memory",
      ("%s as a grid sheet, %s as this atlas (%s, %.0f%% of the grid)"):format(
        words.size(memory.grid_bytes),
        paint("green", words.size(memory.atlas_bytes)),
        sheet,
        100 * memory.atlas_bytes / memory.grid_bytes
      ),
    },
    { "with a player", ("%s, four scratch frames included"):format(words.size(memory.total_bytes)) },
    { "draws a frame", ("%.1f, and %d at most"):format(data.draws_per_frame, stats.most_draws) },
  }
  if memory.budget_bytes then
    local share = 100 * memory.formats[1].bytes / memory.budget_bytes
    table.insert(facts, { "budget", ("%.0f%% of %s"):format(share, words.size(memory.budget_bytes)) })
  end
  if memory.atlas_bytes >= memory.grid_bytes and stats.frames > 1 then
    table.insert(
      facts,
      { "no saving", NO_SAVING .. (stats.ink_px > FULL * stats.cell_px and TOO_FULL or TOO_LOOSE) }
    )
  end
  if stats.file_bytes > 0 then
    table.insert(facts, { "file size", words.size(stats.file_bytes) })
  end
  local old = data.old_atlas
  if old and old.bytes > 0 and old.file_bytes > 0 then
    local text = ("%s in memory, %s as files; this one takes %s of that memory"):format(
      words.size(old.bytes),
      words.size(old.file_bytes),
      paint("green", ("%.0f%%"):format(100 * memory.atlas_bytes / old.bytes))
    )
    local share = stats.file_bytes > 0
      and (" and %.0f%% of the bytes"):format(100 * stats.file_bytes / old.file_bytes)
    table.insert(facts, { "the old atlas", text .. (share or "") })
  end
  if loss then
    local text = "%.2f at piece edges, %.2f inside them, %.2f on the worst frame"
    table.insert(
      facts,
      { "lossy error", text:format(loss.edge, loss.inside, math.ceil(loss.worst_frame * 100) / 100) }
    )
  end
  for _, entry in ipairs(memory.formats) do
    local is_news = entry.format ~= "rgba" or entry.bytes ~= memory.atlas_bytes
    facts[#facts + 1] = is_news and format_fact(entry, paint) or nil
  end
  return facts
end

---@param result atlasrun.Result
---@param files string[]
---@return string
local function files_written(result, files)
  if not result.write then
    return "nothing: write = false"
  elseif not files[1] then
    return "nothing: the pipeline has no encode step"
  elseif #files > 5 then
    files = { files[1], files[2], words.counted(#files - 3, "more"), files[#files] }
  end
  return console.plain(("%s in %s"):format(table.concat(files, ", "), path.show(result.out)))
end

---@param result atlasrun.Result
---@param brief boolean? one line is enough: it is one of several, and wrote nothing
---@return string
function report_table.of(result, brief)
  local data, paint = report.data_of(result), console.painter(1)
  local title = ("%s: %s"):format(
    paint("bold", console.plain(result.name)),
    words.counted(data.stats.frames, "frames")
  )
  if brief and data.pages[1] and not data.notes[1] then
    return ("%s, %s decoded, %.1f draws a frame (not written)\n"):format(
      title,
      words.size(data.memory.atlas_bytes),
      data.draws_per_frame
    )
  end
  local lines, facts = step_rows(data, paint), data.pages[1] and atlas_facts(data, paint) or {}
  table.insert(lines, 1, title .. (data.verified and ", verified" or ""))
  table.insert(lines, "")
  for _, note in ipairs(data.notes) do
    table.insert(lines, folded("  ", console.plain(note)))
  end
  if data.notes[1] then
    table.insert(lines, "")
  end
  table.insert(facts, { "wrote", files_written(result, data.files) })
  for _, fact in ipairs(facts) do
    table.insert(lines, folded(("  %s  "):format(paint("dim", ("%-14s"):format(fact[1]))), fact[2]))
  end
  return "\n" .. table.concat(lines, "\n") .. "\n"
end

return report_table
