-- What a job's steps have to say, for the report.
local console = require "atlasrun.context.console"

---@class atlasrun.Mark a place that the user should look at, in a frame as the step saw it
---@field frame string
---@field x integer
---@field y integer
---@field width integer
---@field height integer
---@field pixels integer how many in that box are meant

---@class atlasrun.Line one step's row in the report
---@field name string
---@field seconds number
---@field counts table<string, number>
---@field labels string[] the counts' order
---@field error_sum integer the colour error added to solid pixels, summed over three channels
---@field error_pixels integer
---@field inputs { kind: atlasrun.DependencyKind, name: string }[] what it read, besides the job and its options
---@field matched table<string, true> the patterns of its `only` that a frame has matched
---@field packed boolean? it made the pages
---@field marks atlasrun.Mark[]?
---@field old_atlas { bytes: integer, file_bytes: integer }? what the atlases took that it read frames from
---@field lanes integer the parts that it has absorbed
---@field cached integer how many of those came from the cache; 1 of none if it did as a whole
---@field notes string[]? only a part of a line has these, and the next two
---@field warnings string[]?
---@field whole atlasrun.Line? the line that it will be added to

---@class atlasrun.Log
---@field lines atlasrun.Line[]
---@field line atlasrun.Line? of the step that is running
---@field step { name: string, where: string? }? that step, which may be nested in the one that the line is for
---@field encoder atlasrun.Line? of the step that last encoded the pages
---@field notes string[]
---@field warnings string[]
---@field private title string? for the warnings that are shown
local Log = {}
Log.__index = Log

---@param title string? without one, warnings are only kept
---@return atlasrun.Log
function Log.new(title)
  return setmetatable({ title = title, lines = {}, notes = {}, warnings = {} }, Log)
end

---@param name string
---@return atlasrun.Line
local function new_line(name)
  local line = { name = name, seconds = 0, counts = {}, labels = {}, inputs = {}, matched = {} }
  line.error_sum, line.error_pixels, line.lanes, line.cached = 0, 0, 0, 0
  return line
end

---@return boolean
function Log:is_silent()
  return self.title == nil
end

---@param title string
function Log:retitle(title)
  self.title = self.title and title
end

---A step that runs inside another reports on that one's line.
---@param name string
---@return atlasrun.Line
function Log:line_for(name)
  if not self.line then
    table.insert(self.lines, new_line(name))
  end
  return self.line or self.lines[#self.lines]
end

---@param line atlasrun.Line
---@param label string
---@param amount number
local function count(line, label, amount)
  line.labels[#line.labels + 1] = not line.counts[label] and label or nil
  line.counts[label] = (line.counts[label] or 0) + amount
end

---A line for a part of a step's work, which keeps all that is said until it is absorbed.
---@param whole atlasrun.Line
---@return atlasrun.Line
function Log.part_of(whole)
  local part = new_line(whole.name)
  part.whole, part.notes, part.warnings = whole, {}, {}
  return part
end

---@param from any[]?
---@param to any[]
local function append(from, to)
  table.move(from or {}, 1, #(from or {}), #to + 1, to)
end

---@param total { old_atlas: table? }
---@param more { bytes: integer, file_bytes: integer }?
function Log.add_old_atlas(total, more)
  local before = total.old_atlas or { bytes = 0, file_bytes = 0 }
  total.old_atlas = more
      and { bytes = before.bytes + more.bytes, file_bytes = before.file_bytes + more.file_bytes }
    or total.old_atlas
end

---@param line atlasrun.Line
---@param part atlasrun.Line
function Log:absorb(line, part)
  line.seconds, line.packed = line.seconds + part.seconds, line.packed or part.packed
  line.error_sum, line.error_pixels = line.error_sum + part.error_sum, line.error_pixels + part.error_pixels
  line.lanes, line.cached =
    line.lanes + (part.whole and 1 or 0), line.cached + (part.whole and part.cached or 0)
  for _, label in ipairs(part.labels) do
    count(line, label, part.counts[label])
  end
  for pattern in pairs(part.matched) do
    line.matched[pattern] = true
  end
  Log.add_old_atlas(line, part.old_atlas)
  line.marks = line.marks or part.marks and {}
  append(part.marks, line.marks or {})
  append(part.inputs, line.inputs)
  append(part.notes, line.notes or self.notes)
  append(part.warnings, line.warnings or self.warnings)
end

---@param label string
---@param amount number
function Log:count(label, amount)
  if self.line then
    count(self.line, label, amount)
  end
end

---@param sum integer
---@param pixels integer
function Log:count_error(sum, pixels)
  local line = self.line
  if line then
    line.error_sum, line.error_pixels = line.error_sum + sum, line.error_pixels + pixels
  end
end

---@param mark atlasrun.Mark
function Log:mark(mark)
  local line = self.line
  if line then
    line.marks = line.marks or {}
    table.insert(line.marks, mark)
  end
end

---@param text string
function Log:note(text)
  table.insert(self.line and self.line.notes or self.notes, text)
end

---@param text string
function Log:warn(text)
  table.insert(self.line and self.line.warnings or self.warnings, text)
  self:show(text)
end

---@param text string a warning
function Log:show(text)
  if self.title then
    console.warn(("%s: %s"):format(self.title, text))
  end
end

---@param option string
---@param patterns string[] those of the running step's that match no frame
function Log:warn_of_idle(option, patterns)
  local step = self.step or { name = "find_frames" }
  for _, pattern in ipairs(patterns) do
    local where = step.where and " at " .. step.where or ""
    self:warn(('%s: no frame\'s name matches "%s" in `%s`%s'):format(step.name, pattern, option, where))
  end
end

return Log
