-- The pages' bytes beside those of the frames as separate files.
local atlas = require "atlasrun.api"

local weighing = {}

local BATCH = 256 -- frames whose files are held at a time

---The frames' images, sorted by how their pages are encoded. An empty frame goes as the first page does.
---@param job atlasrun.Job
---@return { format: string?, quality: integer?, images: atlasrun.Image[] }[]
local function batches_of(job)
  local batches, open = {}, {}
  for _, frame in ipairs(job.frames) do
    local page = job.pages[frame.draws[1] and job.pieces[frame.draws[1].piece].page or 1]
    local format = atlas.codec.sniff(page.bytes)
    if frame.draws[1] or not (format and atlas.codec.formats[format].opaque) then
      local key = ("%s %s"):format(format, page.quality)
      if not open[key] or #open[key].images == BATCH then
        open[key] = { format = format, quality = page.quality, images = {} }
        batches[#batches + 1] = open[key]
      end
      table.insert(open[key].images, frame.image)
    end
  end
  return batches
end

---@param plan atlasrun.Plan
---@return string # what the script has yet to try for a smaller download
function weighing.remedies(plan)
  local function options_of(stage)
    return (plan:find(stage) or {}).options or {}
  end
  local pack, remedies = options_of(atlas.pack), {}
  local function add(applies, remedy)
    remedies[#remedies + 1] = applies and remedy or nil
  end
  add(options_of(atlas.bleed).color, "bleed without `color`")
  add(
    pack.palettes == "none" and pack.layout ~= "grid" and not options_of(atlas.encode).quality,
    "pack { palettes = true }"
  )
  add(pack.group ~= "clip", 'pack { group = "clip" }')
  add(plan:find "dice", "fewer draws")
  add(plan.job.border > 0, "border = 0")
  return remedies[1] and "; try " .. table.concat(remedies, ", or ") or ""
end

---Notes both totals, and warns if the pages are the larger.
---@param job atlasrun.Job
---@param effort integer?
---@param remedies string?
function weighing.report(job, effort, remedies)
  local packed, separate, count = job.stats.file_bytes, 0, 0
  for _, batch in ipairs(job.pages[1] and batches_of(job) or {}) do
    for _, bytes in ipairs(atlas.codec.encode(batch.images, batch.format, batch.quality, effort)) do
      separate, count = separate + #bytes, count + 1
    end
  end
  job:count("bytes as separate files", separate)
  local text = "download: %s in %s, beside %s for the frames as %s"
  job:note(
    text:format(
      atlas.text.size(packed),
      atlas.text.counted(#job.pages, "files"),
      atlas.text.size(separate),
      atlas.text.counted(count, "files")
    )
  )
  if packed > separate then
    text = "packing made the download larger: %s bytes, and the frames as separate files take %s%s"
    job:warn(text:format(atlas.text.grouped(packed), atlas.text.grouped(separate), remedies or ""))
  end
end

return weighing
