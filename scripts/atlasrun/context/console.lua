-- Text for people: colour where it is welcome, and messages that do not collide with the progress bar.
local host = require "atlasrun.native.host"

local console = {}

local MOST_LISTED = 5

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

---@param style string
---@param label string
---@param text string
local function tell(style, label, text)
  require("atlasrun.context.progress").clear()
  io.stdout:flush()
  io.stderr:write(console.painter(2)(style, label), " ", console.plain(text), "\n")
end

---@param text string
function console.warn(text)
  tell("yellow", "warning:", text)
end

---@param text string
function console.error(text)
  tell("red", "atlasrun:", text)
end

---@param number number
---@return string # such as 1,234,567
function console.grouped(number)
  local whole = math.tointeger(number)
  if not whole then
    return ("%.2f"):format(number)
  end
  return (("%d"):format(whole):reverse():gsub("%d%d%d", "%0,"):reverse():gsub("^(%-?),", "%1"))
end

---@param count number
---@param plural string
---@return string
function console.counted(count, plural)
  return console.grouped(count) .. " " .. (count == 1 and plural:gsub("^(%a+[^s])s%f[%A]", "%1") or plural)
end

---The first few of a list, so that one warning can stand for hundreds.
---@param items string[]
---@return string
function console.listed(items)
  local more = #items > MOST_LISTED and (" and %s more"):format(console.grouped(#items - MOST_LISTED)) or ""
  return table.concat(items, ", ", 1, math.min(#items, MOST_LISTED)) .. more
end

---@param bytes number
---@return string
function console.size(bytes)
  if bytes < 1000 then
    return ("%d B"):format(bytes)
  end
  return bytes < 999950 and ("%.1f kB"):format(bytes / 1e3) or ("%.2f MB"):format(bytes / 1e6)
end

return console
