-- What some exporters need of the pages.
local codec = require "atlasrun.native.codec"
local errors = require "atlasrun.util.errors"
local proof = require "atlasrun.engine.proof"

local pages = {}

---Adds a PNG of each page that the engine cannot read, and points the map at it.
---@param job atlasrun.Job
---@param map atlasrun.Map
---@param format string
---@param readable table<string, true> the names of the picture formats that the engine reads
function pages.copy_unreadable(job, map, format, readable)
  local copied
  for index, page in ipairs(proof.ensure(job).pages) do
    local stored = codec.formats[codec.sniff(page.bytes)]
    if stored and not readable[stored.name] then
      local verified, name =
        codec.decode(page.bytes), page.name:sub(1, -#stored.ending - 1) .. format .. ".png"
      local bytes = verified:encode "png"
      if not codec.decode(bytes):equals(verified) then
        errors.raise_check("%s does not decode to the pixels of %s", name, page.name)
      end
      job:add_file(name, bytes)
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
