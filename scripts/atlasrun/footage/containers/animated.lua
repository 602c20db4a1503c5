-- GIF, APNG and animated WebP, which list all their frames' times.
local native = require "atlasrun.native.animation"

local animated = {}

---Browsers show a frame that asks for 10 ms or less for 100 ms, and such files are made with that in mind.
---@param seconds number
---@return number
local function as_shown(seconds)
  return seconds <= 0.01 and 0.1 or seconds
end

---@param file atlasrun.footage.File
---@return table
function animated.gif(file)
  local opened, cause = native.gif(file.path)
  local gif <close> = opened or file:refuse(cause --[[@as string]])
  local facts, durations = assert(gif):describe(), {}
  for index, delay in ipairs(facts.delays) do
    durations[index] = as_shown(delay / 100)
  end
  return {
    kind = "gif",
    width = facts.width,
    height = facts.height,
    durations = durations,
    once = not facts.repeats,
    profile = facts.profile,
  }
end

---@param file atlasrun.footage.File
---@return table
function animated.apng(file)
  local found, position, promised = { kind = "apng", durations = {} }, 8, nil
  found.width, found.height = file:unpack(16, ">I4I4")
  repeat
    local size, name = file:unpack(position, ">I4c4")
    file:need(position + 12 + size)
    if name == "acTL" then
      promised, found.once = file:unpack(position + 8, ">I4"), file:unpack(position + 12, ">I4") == 1
    elseif name == "fcTL" then
      local ticks, rate = file:unpack(position + 28, ">I2I2")
      table.insert(found.durations, as_shown(ticks / (rate == 0 and 100 or rate)))
    elseif name == "eXIf" then
      found.turn = native.exif_turn(file:peek(position + 8, size))
    end
    position = position + 12 + size
  until name == "IEND"
  if not promised then
    file:still()
  elseif promised ~= #found.durations then
    file:damaged(("it has %d of its %d frames"):format(#found.durations, promised))
  end
  return found
end

---@param file atlasrun.footage.File
---@return table
function animated.webp(file)
  local ending = 8 + file:unpack(4, "<I4")
  file:need(ending)
  local first, flags = file:unpack(12, "c4xxxxB")
  if first ~= "VP8X" or flags & 2 == 0 then
    file:still()
  end
  local width, height = file:unpack(24, "<I3I3")
  local found, position = { kind = "webp", width = width + 1, height = height + 1, durations = {} }, 12
  while position < ending do
    local name, size = file:unpack(position, "<c4I4")
    if not (name:find "^[%w ]+$" and position + 8 + size <= ending) then
      file:damaged "a WebP chunk is not valid"
    elseif name == "ANMF" then
      table.insert(found.durations, as_shown(file:unpack(position + 20, "<I3") / 1000))
    elseif name == "ANIM" then
      found.once = file:unpack(position + 12, "<I2") == 1
    elseif name == "ICCP" then
      found.profile = file:peek(position + 8, size)
    elseif name == "EXIF" then
      found.turn = native.exif_turn(file:peek(position + 8, size))
    end
    position = position + 8 + size + size % 2
  end
  return found
end

return animated
