-- The player for LÖVE, which has no JSON reader: the map goes into the module.
local atlas = require "atlasrun.api"
local batching = require "atlasrun.export.shared.batching"
local escape = require "atlasrun.export.shared.escape"
local gpu = require "atlasrun.export.shared.gpu"
local outlines = require "atlasrun.export.shared.outlines"
local pages = require "atlasrun.export.shared.pages"

-- LuaJIT allows 65,536 constants in a function. A value and its key take two at most.
local VALUES_A_FUNCTION = 10000

local JOINED = [[
local function joined(parts)
  local whole = {}
  for _, part in ipairs(parts) do
    for key, value in pairs(part()) do
      whole[key] = value
    end
  end
  return whole
end

]]

---@alias atlasrun.love.Field { key: string, text: string, values: integer }

---A table that is too large for one function is put together from several.
---@param fields atlasrun.love.Field[]
---@return string text
---@return integer values
local function in_parts(fields)
  local parts, held = {}, math.huge
  for _, field in ipairs(fields) do
    if held + field.values > VALUES_A_FUNCTION then
      parts[#parts + 1], held = {}, 0
    end
    held = held + field.values
    table.insert(parts[#parts], field.key .. field.text)
  end
  for index, part in ipairs(parts) do
    parts[index] = ("function() return {\n%s\n} end"):format(table.concat(part, ",\n"))
  end
  return ("joined {%s}"):format(table.concat(parts, ", ")), #parts + 1
end

---@param value any JSON data
---@param indent string? gives each entry of a table a line
---@return string text
---@return integer values how many it adds to the function that holds it
local function literal(value, indent)
  if type(value) == "string" then
    return escape.lua_string(value), 1
  elseif type(value) ~= "table" then
    local text = atlas.json.encode(value)
    return text == "null" and "nil" or text, 1
  end
  local keys, fields, texts, total = atlas.json.keys(value), {}, {}, 1
  for index = 1, keys[1] and #keys or #value do
    local text, values = literal(value[keys[index] or index], indent == "" and "  " or nil)
    local key = ("[%s] = "):format(keys[index] and escape.lua_string(keys[index]) or index)
    fields[index], total = { key = key, text = text, values = values }, total + values
    texts[index] = keys[index] and key .. text or text
  end
  if total > VALUES_A_FUNCTION then
    return in_parts(fields)
  end
  local gap = indent and "\n  " .. indent
  return "{" .. (gap or "") .. table.concat(texts, "," .. (gap or " ")) .. "}", total
end

---Straight alpha, so that a game's blend modes and shaders do the same on every device.
---@param job atlasrun.Job
---@param map atlasrun.Map
---@param entries table[] for each page
local function add_gpu_files(job, map, entries)
  local formats = gpu.formats(map)
  for _, format in ipairs(formats) do
    local names = format.family ~= "basis" and job:add_gpu_copies(format.name, "straight") or {}
    for index, entry in ipairs(entries) do
      if names[index] then
        entry.gpu = entry.gpu or {}
        table.insert(
          entry.gpu,
          { format = (format.name:gsub("^%w+", string.upper):gsub("%-", "")), image = names[index] }
        )
      end
    end
  end
  if formats.basis and #formats == 1 then
    job:warn 'love: LÖVE cannot load Basis, so it gets the ordinary pages; add "bc7" or "astc" to `gpu`'
  end
end

atlas.exporter {
  name = "love",
  summary = "a module for LÖVE, with the map and a player",
  constraints = { bleed_color = true },
  check_name = function(kind, name)
    return kind == "pipeline"
        and name:find "[:\\]"
        and "LÖVE opens no file with a colon or a backslash in its name"
      or nil
  end,
  write = function(job, map)
    pages.warn_of_seams(job, map, "love")
    pages.copy_unreadable(job, map, "love", { png = true, jpeg = true })
    local images = {}
    for index, page in ipairs(map.pages) do
      images[index] = { image = page.image, data = page.data, mipmaps = page.mipmaps and true }
      images[index].fringe = page.mipmaps and page.bled and 1 << (page.mipmaps - 1) or nil
    end
    add_gpu_files(job, map, images)
    for _, frame in
      ipairs(batching.by_page(map).frames --[[@as table[] ]])
    do
      local stops, needed = outlines.of(map, frame)
      frame.stops = needed and stops or nil
    end
    local data = literal({
      resolution = map.resolution or 1,
      pages = images,
      pieces = map.pieces,
      frames = map.frames,
      clips = map.clips,
    }, "")
    local before, after = atlas.asset("players/love.lua"):match "^(.*)%-%- THE MAP(.*)$"
    job:add_file(job.name .. ".love.lua", before .. JOINED .. "map = " .. data .. after)
  end,
}
