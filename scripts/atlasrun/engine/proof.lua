-- The proof that an atlas rebuilds its frames. It holds the very bytes that were checked, and only a proof's
-- bytes are ever written.
local errors = require "atlasrun.util.errors"
local evidence = require "atlasrun.engine.evidence"
local gpu = require "atlasrun.model.gpu"
local gpu_proof = require "atlasrun.engine.gpu_proof"
local map = require "atlasrun.model.map"
local reference = require "atlasrun.model.reference"
local registry = require "atlasrun.engine.registry"

---@class atlasrun.Loss the mean colour error of lossy pages, out of 255
---@field edge number on the outermost pixels of pieces
---@field inside number on the rest
---@field worst_frame number

---@class atlasrun.Proof
---@field text string the map
---@field pages atlasrun.File[][] the files of each page: those that the map names, and then any copies
---@field files atlasrun.File[] all that the map names
---@field loss atlasrun.Loss?
---@field gpu_losses table<string, atlasrun.GpuLoss> by format

local proof = {}

---@class atlasrun.Proofs what has been proved of one job
---@field last atlasrun.Proof?
---@field tolerance number? that was last asked for
---@field relied_on atlasrun.Proof? the first that a step has made files from

---@type table<atlasrun.JobParts, atlasrun.Proofs>
local proofs = setmetatable({}, {
  __mode = "k",
  __index = function(self, parts)
    self[parts] = {}
    return self[parts]
  end,
})

---@param parsed atlasrun.Map
---@param kept { name: string, image: atlasrun.Image, data: boolean? }[]
---@return table[]
local function frames_from(parsed, kept)
  local frames = {}
  for index = 1, math.max(#kept, #parsed.frames) do
    local wanted, entry = kept[index], parsed.frames[index]
    if not wanted or not entry or entry.name ~= wanted.name then
      errors.raise_check(
        "frame %d should be %s but is %s in the map; add, remove, rename and reorder frames before the first layout step",
        index,
        wanted and wanted.name or "absent",
        entry and entry.name or "absent"
      )
    elseif entry.size[1] ~= wanted.image.width or entry.size[2] ~= wanted.image.height then
      errors.raise_check(
        "%s: its cell should be %dx%d but is %dx%d in the map; resize frames before the first layout step",
        entry.name,
        wanted.image.width,
        wanted.image.height,
        entry.size[1],
        entry.size[2]
      )
    end
    local box, draws = entry.box, {}
    for at, draw in ipairs(entry.draws) do
      draws[at] = { piece = draw[1] + 1, x = box[1] + draw[2], y = box[2] + draw[3], turn = draw[4] }
    end
    frames[index] = {
      name = entry.name,
      image = wanted.image,
      data = wanted.data,
      box = { x = box[1], y = box[2], width = box[3], height = box[4] },
      draws = draws,
    }
  end
  return frames
end

---What a reader of the files would have, with the reference to hold it to.
---@param parts atlasrun.JobParts
---@param text string
---@return table
local function job_from(parts, text)
  local parsed, pieces, pages = map.parse(text), {}, {}
  for index, piece in ipairs(parsed.pieces) do
    pieces[index] = {
      frame = 1,
      x = 0,
      y = 0,
      width = piece[4],
      height = piece[5],
      page = piece[1] + 1,
      page_x = piece[2],
      page_y = piece[3],
    }
  end
  for index, entry in ipairs(parsed.pages) do
    local page = parts.fields.pages[index]
    if entry.bytes ~= #page.bytes or entry.width ~= page.image.width or entry.height ~= page.image.height then
      errors.raise_check("the map does not describe %s as it is", entry.image)
    end
    pages[index] = {
      image = page.image,
      bytes = page.bytes,
      quality = page.quality,
      border = entry.border,
      bled = entry.bled,
      mipmaps = entry.mipmaps,
    }
  end
  return {
    border = 0,
    frames = frames_from(parsed, parts.reference and parts.reference.frames or {}),
    pieces = pieces,
    pages = pages,
  }
end

---@param read table
---@param tolerance number?
---@return atlasrun.NativeResults
local function rebuild(read, tolerance)
  local handle <close> = assert(registry.find(registry.prover)).native.open { tolerance = tolerance }
  local passed, problem = errors.try(handle.run, nil, handle, read)
  local results = handle:results()
  local file = not passed and results.evidence and evidence.save({ ["difference.png"] = results.evidence })[1]
  if file then
    problem.text = problem.text .. "\nthe reference, the rebuilt frame and their difference are in " .. file
  end
  return passed and results or errors.throw(problem)
end

---A page whose borders turn out untrue still rebuilds its frames, but the map must not call it bled.
---@param parts atlasrun.JobParts
---@param read table
---@return boolean # whether the map changes
local function withdraw_bled(parts, read)
  local changed = false
  for index, page in ipairs(parts.fields.pages) do
    if page.bled and not read.pages[index].bled then
      page.bled, changed = false, true
      local text = "the borders on page %d are not what surrounds each piece wherever it is drawn, "
        .. "so the map says that it is not bled"
      parts.log:warn(text:format(index))
    end
  end
  return changed
end

---The loss is the encoder's doing, though only the rebuild can measure it.
---@param encoder atlasrun.Line?
---@param results atlasrun.NativeResults
---@return atlasrun.Loss?
local function measure_loss(encoder, results)
  local _, edge_sum, edge_pixels, inside_sum, inside_pixels, worst = table.unpack(results)
  if edge_pixels + inside_pixels == 0 then
    return nil
  elseif encoder then
    encoder.error_sum, encoder.error_pixels = results.error_sum, results.error_pixels
  end
  return {
    edge = edge_sum / math.max(3 * edge_pixels, 1),
    inside = inside_sum / math.max(3 * inside_pixels, 1),
    worst_frame = worst / 1000,
  }
end

---@param parts atlasrun.JobParts
---@return atlasrun.File[][] # for each page, those that the map names
local function files_by_page(parts)
  local pages = {}
  for index, name in ipairs(map.page_names(parts)) do
    local page = parts.fields.pages[index]
    pages[index] = { { name = name, bytes = page.bytes } }
    for at, file in ipairs(gpu.files_of(page, index)) do
      pages[index][at + 1] = { name = map.gpu_name(name, file.format), bytes = file.bytes, gpu = file.format }
    end
  end
  return pages
end

---Verifies the job as it now stands.
---@param parts atlasrun.JobParts
---@param tolerance number?
---@return atlasrun.Proof
function proof.make(parts, tolerance)
  parts.on_use "proof"
  proofs[parts].last, proofs[parts].tolerance = nil, tolerance
  local text = map.serialise(parts)
  local read = job_from(parts, text)
  local results = rebuild(read, tolerance)
  if withdraw_bled(parts, read) then
    return proof.make(parts, tolerance)
  end
  local changed = reference.first_changed(parts.reference, parts.roster.list)
  if changed then
    parts.log:warn(
      changed .. " was changed after the first layout step, and the atlas holds it as it was before"
    )
  end
  local pages, files = files_by_page(parts), {}
  for _, list in ipairs(pages) do
    table.move(list, 1, #list, #files + 1, files)
  end
  proofs[parts].last = {
    text = text,
    pages = pages,
    files = files,
    loss = measure_loss(parts.log.encoder, results),
    gpu_losses = gpu_proof.check_pages(read, pages, tolerance),
  }
  return proofs[parts].last
end

---@param parts atlasrun.JobParts
---@return atlasrun.Proof? # the last one, which may no longer stand
---@return number? tolerance
function proof.last(parts)
  return proofs[parts].last, proofs[parts].tolerance
end

---Whether the job would still write just what a proof was made for. If it cannot be written at all, it would not.
---@param made atlasrun.Proof?
---@param parts atlasrun.JobParts
---@return boolean
function proof.stands(made, parts)
  if not made or select(2, errors.try(map.serialise, nil, parts)) ~= made.text then
    return false
  end
  for index, files in ipairs(files_by_page(parts)) do
    for at, file in ipairs(files) do
      if file.bytes ~= made.pages[index][at].bytes then
        return false
      end
    end
  end
  return true
end

---A proof of the job as it now stands, for a step that makes files from it. The atlas must not change after that.
---@param parts atlasrun.JobParts
---@return atlasrun.Proof
function proof.rely_on(parts)
  parts.on_use "proof"
  if not parts.reference then
    errors.raise "there is no atlas yet; put this step after atlas.encode"
  end
  local known = proofs[parts]
  local made = proof.stands(known.last, parts) and known.last or proof.make(parts, known.tolerance)
  known.relied_on = known.relied_on or made
  return made
end

---Encodes the pages that have a GPU format once more, for an engine that reads them in another way, and proves that.
---@param parts atlasrun.JobParts
---@param format string
---@param variant atlasrun.GpuVariant
---@return table<integer, atlasrun.File> # by page
function proof.make_gpu_copies(parts, format, variant)
  local made, textures, files = proof.rely_on(parts), {}, {}
  local read = job_from(parts, made.text)
  for index, source in ipairs(gpu.proved_sources(read)) do
    for _, file in ipairs(gpu.files_of(parts.fields.pages[index], index)) do
      if file.format == format then
        gpu.vary(source, variant)
        local name = map.gpu_name(made.pages[index][1].name, format, variant)
        files[index] = { name = name, bytes = gpu.encode(format, source, file.effort) }
        textures[#textures + 1] = { name = name, bytes = files[index].bytes, source = source }
      end
    end
  end
  gpu_proof.check(format, textures, read.frames, proofs[parts].tolerance, variant)
  return files
end

---@param parts atlasrun.JobParts
function proof.check_relied_on(parts)
  local known = proofs[parts]
  if known.relied_on and known.relied_on ~= known.last and not proof.stands(known.relied_on, parts) then
    errors.raise "the atlas changed after export, whose files would describe the old one; put export last"
  end
end

return proof
