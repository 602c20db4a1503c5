-- The script that `atlasrun init` writes. File names appear in it only as string literals.
local path = require "atlasrun.util.path"
local survey = require "atlasrun.cli.starter.survey"

local text = {}

-- Frames that are no larger gain less from dicing than its draws cost.
local WORTH_DICING, MAX_SIZE, COMMENT_COLUMN = 96, 2048, 46

---@param value string
---@return string
local function literal(value)
  local escaped = value:gsub('["\\]', "\\%0"):gsub(utf8.len(value) and "%c" or "[%c\x80-\xff]", function(byte)
    return ("\\x%02x"):format(byte:byte())
  end)
  return '"' .. escaped .. '"'
end

---Relative where the two have a project in common, so that it can be moved as a whole.
---@param file string
---@param folder string the script's
---@return string
local function way_to(file, folder)
  local up = ""
  for _ = 0, 2 do
    if file == folder then
      return up == "" and "." or up:sub(1, -2)
    elseif not path.is_root(folder) and path.below(file, folder) then
      return up .. path.below(file, folder)
    end
    folder, up = path.folder(folder), up .. "../"
  end
  return file
end

---@param findings atlasrun.starter.Findings
---@return string
function text.summary(findings)
  local several = findings.frames > 1
  return ("%s%d frame%s of %s%dx%d%s, %s"):format(
    (findings.grid or findings.islands) and "a sheet with " or "",
    findings.frames,
    several and "s" or "",
    findings.uneven and "up to " or "",
    findings.width,
    findings.height,
    findings.pixel_art and ", pixel art" or "",
    findings.backdrop and ("on a backdrop of #%06x"):format(findings.backdrop)
      or findings.alpha and "with transparency"
      or "with no backdrop that can be keyed throughout"
  )
end

---@alias atlasrun.starter.Add fun(used: any, code: string, comment: string?)

---@param add atlasrun.starter.Add
---@param findings atlasrun.starter.Findings
---@param folder string
local function add_sources(add, findings, folder)
  for index, source in ipairs(findings.sources) do
    local fields = { literal(way_to(source.path, folder)), source.clip and "clip = " .. literal(source.clip) }
    fields[#fields + 1] = source.to and ("to = %d"):format(source.to)
    local comment = source.to
        and ("only the start of its %.0f seconds: set from, to or fps"):format(source.duration)
      or index == 1 and source.stage == "video" and "cycle = true keeps one loop; fps = 12 thins it"
      or index == 1
        and findings.frames > 1
        and not findings.grid
        and not findings.islands
        and "walk_01, walk_02... form the clip walk"
    add(true, ("%s { %s }"):format(source.stage, table.concat(fields, ", ")), comment or nil)
  end
end

---@param add atlasrun.starter.Add
---@param findings atlasrun.starter.Findings
local function add_pixel_steps(add, findings)
  if findings.backdrop then
    add(true, "key {}", "removes the backdrop")
    add(not findings.pixel_art, "despill {}", "takes its tint off the edges")
  elseif not findings.alpha then
    add(false, 'key { color = "#ff00ff" }', "removes a backdrop of that colour")
  end
  if findings.grid then
    local grid = ("split { columns = %d, rows = %d }"):format(findings.grid.columns, findings.grid.rows)
    add(true, grid, "cuts the sheet into frames")
  elseif findings.frames == 1 or findings.islands then
    local code = findings.islands and "split { islands = true }" or "split { columns = 4, rows = 2 }"
    add(findings.islands, code, findings.islands and "makes each figure a frame" or "if it is a sheet")
  end
  if findings.pixel_art then
    add(false, 'scale { factor = 2, filter = "nearest" }', "keeps the pixels square")
    return
  end
  local scaled = survey.is_scaled(findings)
  local scale = scaled and ("scale { height = %d }"):format(survey.HEIGHT) or "scale { factor = 0.5 }"
  add(scaled, scale, "half the height takes a quarter of the memory")
  if findings.backdrop or findings.alpha then
    add(findings.backdrop, "alpha_floor { max = 3 }", "clears pixels too faint to see")
  end
end

---@param add atlasrun.starter.Add
---@param findings atlasrun.starter.Findings
---@return boolean diced
local function add_layout(add, findings)
  local factor = survey.is_scaled(findings) and survey.HEIGHT / findings.height or 1
  local side = math.max(findings.width, findings.height) * factor + 2
  local cut_out = (findings.backdrop or findings.alpha) and not findings.pixel_art
  local diced = cut_out and side > WORTH_DICING or side > MAX_SIZE
  add(true, "trim {}", "cuts each frame to its ink")
  if side > MAX_SIZE then
    add(true, ("dice { cell = %d }"):format(MAX_SIZE // 4 - 2), "cuts frames that are larger than a page")
  else
    add(diced, "dice { draws = 12 }", "more pieces a frame, less memory")
  end
  add(true, "dedupe {}", "stores equal pieces once")
  add(true, ("pack { max_size = %d }"):format(MAX_SIZE))
  add(true, "bleed {}", "no seams when it is drawn scaled")
  return diced
end

---@param name string the pipeline's
---@param findings atlasrun.starter.Findings
---@param folder string the script's
---@param out string
---@return string
function text.script(name, findings, folder, out)
  local lines = {
    "-- " .. text.summary(findings):gsub("^%l", string.upper) .. ".",
    "-- `atlasrun help STAGE` lists a stage's options.",
    'local atlas = require "atlasrun"',
    "",
    ("atlas.pipeline %s {"):format(literal(name)),
    ("  out = %s,"):format(literal(way_to(out, folder))),
    "",
  }
  local function add(used, code, comment)
    local line = (used and "  " or "  -- ") .. "atlas." .. code .. ","
    if comment and #line > COMMENT_COLUMN then
      lines[#lines + 1], comment = "  -- " .. comment, nil
    end
    lines[#lines + 1] = line .. (comment and (" "):rep(COMMENT_COLUMN - #line) .. " -- " .. comment or "")
  end
  add_sources(add, findings, folder)
  add_pixel_steps(add, findings)
  lines[#lines + 1] = ""
  local diced = add_layout(add, findings)
  lines[#lines + 1] = ""
  add(true, ('encode { format = "%s" }'):format(findings.pixel_art and "png" or "webp"), "lossless")
  add(true, "verify {}", "rebuilds every frame from the files")
  local more = diced and 'or "mesh", "love"; other engines need no dice' or 'or "pixi", "phaser", "godot"...'
  add(true, 'export { "preview", "canvas" }', more)
  return table.concat(lines, "\n") .. "\n}\n"
end

return text
