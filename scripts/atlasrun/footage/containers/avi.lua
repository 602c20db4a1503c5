-- The chunks of AVI. FFmpeg passes over a frame whose chunk it cannot find, so each is visited.

-- Headers are read out of a window of this many bytes, since a seek for each of many small chunks is slow.
local WINDOW = 4096

---@param file atlasrun.footage.File
---@param visit fun(name: string, body: integer, size: integer) for each chunk; lists are entered
local function walk(file, visit)
  local position, window, start, valid = 0, "", 0, {}
  while file:peek(position, 4) == "RIFF" do
    local ending = position + 8 + file:unpack(position + 4, "<I4")
    file:need(ending)
    position = position + 12
    while position < ending do
      if position + 8 > start + #window then
        file:need(position + 8)
        window, start = file:peek(position, WINDOW), position
      end
      local name, size = string.unpack("<c4I4", window, position - start + 1)
      valid[name] = valid[name] or name:find "^[%w ]+$"
      if not valid[name] or position + 8 + size > ending then
        file:damaged "an AVI chunk is not valid"
      end
      visit(name, position + 8, size)
      position = position + (name == "LIST" and 12 or 8 + size + size % 2)
    end
  end
end

---@param file atlasrun.footage.File
---@return table
return function(file)
  local streams, frame_names, period, chunks, frames = 0, {}, nil, 0, 0
  walk(file, function(name, body, size)
    if frame_names[name] then -- an empty chunk holds the frame before it for longer
      chunks, frames = chunks + 1, size > 0 and frames + 1 or frames
    elseif name == "strh" then
      local kind, ticks, rate = file:unpack(body, "<c4 xxxxxxxxxxxxxxxx I4I4")
      if kind == "vids" and not period and ticks > 0 and rate > 0 then
        period = ticks / rate
        frame_names = { [("%02ddc"):format(streams)] = true, [("%02ddb"):format(streams)] = true }
      end
      streams = streams + 1
    end
  end)
  return {
    kind = "avi",
    count = period and { frames = frames, duration = chunks * period, shortest = period },
  }
end
