-- The chunks of AVI. FFmpeg passes over a frame whose chunk it cannot find, so each is visited.

---@param file atlasrun.footage.File
---@param visit fun(name: string, body: integer, size: integer) for each chunk; lists are entered
local function walk(file, visit)
  local position = 0
  while file:peek(position, 4) == "RIFF" do
    local ending = position + 8 + file:unpack(position + 4, "<I4")
    file:need(ending)
    position = position + 12
    while position < ending do
      local name, size = file:unpack(position, "<c4I4")
      if not name:find "^[%w ]+$" or position + 8 + size > ending then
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
  local streams, count, frame_names = 0, { frames = 0, duration = 0 }, {}
  walk(file, function(name, body, size)
    if frame_names[name] then -- an empty chunk holds the frame before it for longer
      count.frames, count.duration = count.frames + math.min(size, 1), count.duration + count.shortest
    elseif name == "strh" then
      local kind, ticks, rate = file:unpack(body, "<c4 xxxxxxxxxxxxxxxx I4I4")
      if kind == "vids" and not count.shortest and ticks > 0 and rate > 0 then
        count.shortest = ticks / rate
        frame_names = { [("%02ddc"):format(streams)] = true, [("%02ddb"):format(streams)] = true }
      end
      streams = streams + 1
    end
  end)
  return { kind = "avi", count = count.shortest and count }
end
