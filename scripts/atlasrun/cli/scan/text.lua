-- What `atlasrun scan` prints.
local path = require "atlasrun.util.path"
local words = require "atlasrun.util.words"

local text = {}

---@param rows string[][]
---@param lines string[] to add them to, in columns
local function add_table(rows, lines)
  local widths = {}
  for _, row in ipairs(rows) do
    for column, cell in ipairs(row) do
      widths[column] = math.max(widths[column] or 0, utf8.len(cell) or #cell)
    end
  end
  for _, row in ipairs(rows) do
    local cells = {}
    for column, cell in ipairs(row) do
      cells[column] = cell .. (" "):rep(widths[column] - (utf8.len(cell) or #cell))
    end
    lines[#lines + 1] = ("  " .. table.concat(cells, "   ")):gsub(" +$", "")
  end
end

---@param span { from: number, to: number }
---@return string
local function pasted(span)
  return ("from = %.3f, to = %.3f"):format(span.from, span.to)
end

---@param loop atlasrun.footage.Loop
---@return string
local function verdict(loop)
  return loop.closes == "cut" and "seamless"
    or loop.closes and "needs morph"
    or loop.returns and "jumps"
    or "no loop"
end

---@param take atlasrun.Take
---@param lines string[]
local function add_take(take, lines)
  local rows = { { "", "frames", "seam", "", "as it is", "to close with clip { NAME, morph = N }" } }
  for rank, loop in ipairs(take.loops) do
    local morph = loop.morph and ("%s   N = %d"):format(pasted(loop.morph), loop.morph.frames)
    local seam = ("%.1f"):format(loop.seam / loop.step)
    rows[rank + 1] =
      { tostring(rank), tostring(loop.length), seam, verdict(loop), pasted(loop), morph or "-" }
  end
  lines[#lines + 1] = ("%s: %s, %.2f s"):format(take.name, words.counted(take.frames, "frames"), take.seconds)
  add_table(take.loops[1] and rows or { { "It has no loop." } }, lines)
  lines[#lines + 1] = ("  contact sheet: %s\n"):format(path.show(take.sheet))
end

---@param takes atlasrun.Take[]
---@param shared atlasrun.Pose[]
---@param lines string[]
local function add_poses(takes, shared, lines)
  local rows = { { "a switch", "difference" } }
  for rank, pose in ipairs(shared) do
    rows[rank + 1] = { pose.jumps and "shows" or "seamless", ("%.0f%%"):format(100 * pose.apart) }
    for number, take in ipairs(takes) do
      rows[1][number + 2] = take.label
      rows[rank + 1][number + 2] = pose.times[number] and ("%.3f"):format(pose.times[number]) or "-"
    end
  end
  lines[#lines + 1] = shared[1]
      and "Times at which the takes share a pose (any two of their frames differ by 100% on average):"
    or "The takes share no pose. They must have the same camera, backdrop and shape of picture."
  add_table(shared[1] and rows or {}, lines)
  for _, take in ipairs(takes) do
    if #take.times < take.frames then
      local note =
        "  Only the first %d frames of %s were compared; --set %s:video.from=SECONDS takes later ones."
      lines[#lines + 1] = note:format(#take.times, take.name, take.label)
    end
  end
  lines[#lines + 1] = ""
end

---@param takes atlasrun.Take[]
---@param shared atlasrun.Pose[]? with several takes
---@return string
function text.report(takes, shared)
  local lines = {}
  for _, take in ipairs(takes) do
    add_take(take, lines)
  end
  if shared then
    add_poses(takes, shared, lines)
  end
  lines[#lines + 1] =
    "`seam` is the jump at a cut, in usual steps between frames. Well under 1, it does not show.\n"
  return table.concat(lines, "\n")
end

return text
