-- The player for LÖVE, which has no JSON reader: the map goes into the module.
local atlas = require "atlasrun.api"
local escape = require "atlasrun.export.shared.escape"
local gpu = require "atlasrun.export.shared.gpu"
local pages = require "atlasrun.export.shared.pages"

-- LuaJIT allows 65,536 constants in a function, so a long list is spread over several.
local ENTRIES_A_FUNCTION = 500

---@param value any
---@return string
local function literal(value)
  if type(value) == "string" then
    return escape.lua_string(value)
  elseif type(value) ~= "table" then
    return type(value) == "number" and atlas.json.number(value) or tostring(value)
  end
  local parts = {}
  for index, entry in ipairs(value) do
    parts[index] = literal(entry)
  end
  for _, key in ipairs(atlas.text.keys(value)) do
    table.insert(parts, key == "name" and 1 or #parts + 1, key .. " = " .. literal(value[key]))
  end
  return "{" .. table.concat(parts, ", ") .. "}"
end

---@param lines string[]
---@param field string
---@param entries table[]
local function add_list(lines, field, entries)
  for first = 1, #entries, ENTRIES_A_FUNCTION do
    lines[#lines + 1] = ("extend(map.%s, function() return {"):format(field)
    for index = first, math.min(first + ENTRIES_A_FUNCTION - 1, #entries) do
      lines[#lines + 1] = "  " .. literal(entries[index]) .. ","
    end
    lines[#lines + 1] = "} end)"
  end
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

local EXTEND = [[
local function extend(list, entries)
  for _, entry in ipairs(entries()) do
    list[#list + 1] = entry
  end
end
]]

atlas.exporter {
  name = "love",
  check_name = function(kind, name)
    return kind == "pipeline"
        and name:find "[:\\]"
        and "LÖVE opens no file with a colon or a backslash in its name"
      or nil
  end,
  write = function(job, map)
    pages.warn_of_seams(job, map, "love")
    pages.copy_unreadable(job, map, "love", { png = true, jpeg = true })
    local lines, images, clips = { EXTEND }, {}, {}
    for index, page in ipairs(map.pages) do
      images[index] = { image = page.image, data = page.data, mipmaps = page.mipmaps and true }
      images[index].fringe = page.mipmaps and page.bled and 1 << (page.mipmaps - 1) or nil
    end
    add_gpu_files(job, map, images)
    for index, name in ipairs(atlas.text.keys(map.clips)) do
      local clip = map.clips[name]
      clips[index] = { name = name, frames = clip.frames, durations = clip.durations, loop = clip.loop }
    end
    add_list(lines, "pages", images)
    add_list(lines, "pieces", map.pieces)
    add_list(lines, "frames", map.frames)
    add_list(lines, "clips", clips)
    local before, after = atlas.asset("players/love.lua"):match "^(.*)%-%- THE MAP(.*)$"
    job:add_file(job.name .. ".love.lua", before .. table.concat(lines, "\n") .. after)
  end,
}
