-- What some exporters need of the pages.
local atlas = require "atlasrun.api"

local pages = {}

---Adds a PNG of each page that the engine cannot read, and points the map at it.
---@param job atlasrun.Job
---@param map atlasrun.Map
---@param format string
---@param readable table<string, true> the names of the picture formats that the engine reads
function pages.copy_unreadable(job, map, format, readable)
  local copied
  for index, files in ipairs(select(2, job:atlas())) do
    local stored = atlas.codec.formats[atlas.codec.sniff(files[1].bytes)]
    if stored and not readable[stored.name] then
      local name = files[1].name:sub(1, -#stored.ending - 1) .. format .. ".png"
      job:add_page_file(index, name, atlas.codec.decode(files[1].bytes):encode "png")
      map.pages[index].image, copied = name, stored.title
    end
  end
  if copied then
    job:note(
      ('%s cannot read %s, so it gets PNG copies of the pages; encode { format = "png" } needs none'):format(
        format,
        copied
      )
    )
  end
end

---For a player that scales pieces straight from the page.
---@param job atlasrun.Job
---@param map atlasrun.Map
---@param format string
function pages.warn_of_seams(job, map, format)
  for _, frame in ipairs(map.frames) do
    for _, draw in ipairs(frame.draws[2] and frame.draws or {}) do
      local page = map.pages[map.pieces[draw[1] + 1][1] + 1]
      if not page.bled and not page.data then
        local remedy = "add atlas.bleed {} with a border of at least 1, or draw with the nearest filter"
        return job:warn(
          ("%s: %s is not bled, so a scaled frame shows seams; %s"):format(format, page.image, remedy)
        )
      end
    end
  end
end

return pages
