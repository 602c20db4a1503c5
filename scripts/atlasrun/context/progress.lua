-- Progress on standard error: a bar on a terminal, and a plain line for each step elsewhere.
local console = require "atlasrun.context.console"
local settings = require "atlasrun.context.settings"

local progress = {}

local BAR_WIDTH = 24

---@type { pipeline: string, steps: string, first: integer, last: integer, total: integer }?
local current

---@param text string
---@param columns integer
---@return string # cut to fit, counting each character beyond ASCII as two columns
---@return integer # its columns
local function fit(text, columns)
  local used = 0
  for at, character in text:gmatch "()(.[\x80-\xbf]*)" do
    local width = math.min(#character, 2)
    if used + width > columns then
      return text:sub(1, at --[[@as integer]] - 1), used
    end
    used = used + width
  end
  return text, used
end

---@param share number of the current steps' work
---@param detail string
local function draw(share, detail)
  local width = console.width(2)
  if not width or not current or settings.quiet then
    return
  end
  local done = (current.first - 1 + share * (current.last - current.first + 1)) / current.total
  local length = math.min(BAR_WIDTH, width // 3)
  local filled = math.floor(done * length + 0.5)
  local label = console.plain(("%s: %s%s"):format(current.pipeline, current.steps, detail)):gsub("%s", " ")
  local text, columns = fit((" %3d%% %s"):format(math.floor(done * 100), label), width - length - 3)
  local bar = console.painter(2)("cyan", ("#"):rep(filled)) .. ("-"):rep(length - filled)
  console.status("[" .. bar .. "]" .. text, columns + length + 2)
end

---@param pipeline string
---@param steps string their names
---@param first integer their places among the pipeline's
---@param last integer
---@param total integer
function progress.begin(pipeline, steps, first, last, total)
  current = { pipeline = pipeline, steps = steps, first = first, last = last, total = total }
  if console.width(2) then
    draw(0, "")
  elseif not settings.quiet then
    io.stderr:write(console.plain(("%s: [%d/%d] %s\n"):format(pipeline, last, total, steps)))
  end
end

---@param frames integer so far
---@param expected integer? in all
function progress.advance(frames, expected)
  if expected and expected > 0 then
    draw(math.min(frames / expected, 1), (" (frame %d of %d)"):format(frames, math.max(frames, expected)))
  else
    draw(frames / (frames + 50), (" (frame %d)"):format(frames))
  end
end

return progress
