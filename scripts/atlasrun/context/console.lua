-- Text for people: colour where it is welcome, and messages that do not collide with the progress bar.
local host = require "atlasrun.native.host"

local console = {}

---@type string[] those that have been printed
console.errors = {}

local getenv = os.getenv -- as it is before a script's calls are traced: colour decides no output

local STYLES = { bold = "1", dim = "2", red = "1;31", green = "32", yellow = "1;33", cyan = "36" }

---@param file 1|2 standard output or standard error
---@return integer? # its width, if it is a terminal that can redraw a line
function console.width(file)
  return getenv "TERM" ~= "dumb" and host.terminal_width(file) or nil
end

---@param file 1|2
---@return fun(style: string, text: string): string
function console.painter(file)
  local colored = console.width(file) and (getenv "NO_COLOR" or "") == ""
  return function(style, text)
    return colored and ("\27[%sm%s\27[0m"):format(STYLES[style], text) or text
  end
end

---Names come from files, and must not be able to steer a terminal.
---@param text string
---@return string
function console.plain(text)
  return (
    text:gsub("[%z\1-\8\11-\31\127]", function(control)
      return ("\\x%02x"):format(control:byte())
    end)
  )
end

local drawn = 0 -- the columns that the status line takes

---Draws a line on standard error that the next one replaces.
---@param text string
---@param columns integer that it takes
function console.status(text, columns)
  io.stderr:write("\r" .. text .. (" "):rep(drawn - columns))
  drawn = math.max(drawn, columns)
end

function console.clear_status()
  if drawn > 0 then
    io.stderr:write("\r", (" "):rep(drawn), "\r")
    drawn = 0
  end
end

---@param style string
---@param label string
---@param text string
local function tell(style, label, text)
  console.clear_status()
  io.stdout:flush()
  io.stderr:write(console.painter(2)(style, label), " ", console.plain(text), "\n")
end

---@param text string
function console.warn(text)
  tell("yellow", "warning:", text)
end

---@param text string
function console.error(text)
  table.insert(console.errors, console.plain(text))
  tell("red", "atlasrun:", text)
end

return console
