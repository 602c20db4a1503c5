-- A first script for an existing atlas. It changes no pixel, so its report shows what packing alone saves.
local cells = require "atlasrun.stages.atlases.cells"
local ending = require "atlasrun.cli.starter.ending"
local file_search = require "atlasrun.api.file_search"
local looks = require "atlasrun.cli.starter.looks"
local natural = require "atlasrun.util.natural"
local path = require "atlasrun.util.path"
local reading = require "atlasrun.stages.atlases.reading"
local suggest = require "atlasrun.util.suggest"
local words = require "atlasrun.util.words"

local unpack = {}

local ENDINGS = { json = true, atlas = true, xml = true, pack = true }

---Unity wants ".txt" after any of those endings.
---@param input string
---@return boolean
function unpack.suits(input)
  return ENDINGS[input:lower():gsub("%.txt$", ""):match "%.(%a+)$"] or false
end

---@param draft atlasrun.starter.Draft
---@param input string a file or a glob
function unpack.write(draft, input)
  local job = { out = draft.out, warn = function() end } --[[@as any]]
  local paths = natural.sort(suggest.keys((file_search.find(input, job, unpack.suits))))
  local old = reading.of(paths[1] and paths or { input })
  local cost, side, first = cells.load(old, {}), 0, old.documents[1]
  for _, frame in ipairs(old.frames) do
    cells.fit(frame)
    side = math.max(side, frame.width, frame.height)
  end
  if path.folder(first.path) == draft.out then -- the new files would take the old ones' names
    draft.out = path.join(draft.out, "repacked")
  end
  local picture = first.pages[1] and first.pages[1].picture
  draft.summary = ("an atlas of %s on %s (%s)"):format(
    words.counted(#old.frames, "frames"),
    words.counted(cost.pages, "pages"),
    first.format
  )
  draft:add(true, ("unpack { %s }"):format(draft:way_to(input)))
  ending.add(draft, {
    side = side,
    cut_out = picture and looks.has_alpha(picture),
    pixel_art = picture and looks.is_pixel_art(picture) or false,
  })
  if first.export then
    draft:add(false, ('export { "%s" }'):format(first.export), "like the old files; needs no dice")
  end
end

return unpack
