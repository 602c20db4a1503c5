-- The proof that an atlas rebuilds its frames. It holds the very bytes that were checked, and only a proof's
-- bytes are ever written.
local errors = require "atlasrun.util.errors"
local fs = require "atlasrun.native.fs"
local map = require "atlasrun.model.map"
local natives = require "atlasrun.native.stages"
local reference = require "atlasrun.model.reference"
local states = require "atlasrun.model.state"

---@class atlasrun.Loss the mean colour error of lossy pages, out of 255
---@field edge number on the outermost pixels of pieces
---@field inside number on the rest
---@field worst_frame number

---@class atlasrun.Proof
---@field text string the map
---@field pages { name: string, bytes: string }[]
---@field loss atlasrun.Loss?

local proof = {}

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
---@param job atlasrun.Job
---@param text string
---@return table
local function job_from(job, text)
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
    local page = job.pages[index]
    if entry.bytes ~= #page.bytes or entry.width ~= page.image.width or entry.height ~= page.image.height then
      errors.raise_check("the map does not describe %s as it is", entry.image)
    end
    pages[index] = {
      image = page.image,
      bytes = page.bytes,
      quality = page.quality,
      border = entry.border,
      bled = entry.bled,
    }
  end
  return {
    border = 0,
    frames = frames_from(parsed, states[job].reference or {}),
    pieces = pieces,
    pages = pages,
  }
end

---@param evidence atlasrun.Image?
---@return string
local function save_evidence(evidence)
  local folder = evidence and fs.temporary_folder()
  local file = folder and folder .. "/difference.png"
  local saved = evidence and file and fs.create(file, evidence:encode("png", nil, 0))
  return saved and "\nthe reference, the rebuilt frame and their difference are in " .. file or ""
end

---@param read table
---@param tolerance number?
---@return atlasrun.NativeResults
local function rebuild(read, tolerance)
  local handle <close> = natives.verify.open { tolerance = tolerance }
  local passed, problem = pcall(handle.run, handle, read)
  local results = handle:results()
  if not passed and errors.status(problem) == errors.CHECK then
    errors.raise_check("%s%s", problem, save_evidence(results.evidence))
  end
  return passed and results or error(problem, 0)
end

---A page whose borders turn out untrue still rebuilds its frames, but the map must not call it bled.
---@param job atlasrun.Job
---@param read table
---@return boolean # whether the map changes
local function withdraw_bled(job, read)
  local changed = false
  for index, page in ipairs(job.pages) do
    if page.bled and not read.pages[index].bled then
      page.bled, changed = false, true
      job:warn(
        ("the borders on page %d are not what surrounds each piece wherever it is drawn, so the map says that it is not bled"):format(
          index
        )
      )
    end
  end
  return changed
end

---@param job atlasrun.Job
local function warn_of_late_changes(job)
  local name = reference.first_changed(job)
  if name then
    job:warn(name .. " was changed after the first layout step, and the atlas holds it as it was before")
  end
end

---The loss is the encoder's doing, though only the rebuild can measure it.
---@param state atlasrun.JobState
---@param results atlasrun.NativeResults
---@return atlasrun.Loss?
local function measure_loss(state, results)
  local _, edge_sum, edge_pixels, inside_sum, inside_pixels, worst = table.unpack(results)
  if edge_pixels + inside_pixels == 0 then
    return nil
  end
  for _, line in ipairs(state.lines) do
    if line.name == "encode" then
      line.error_sum, line.error_pixels = results.error_sum, results.error_pixels
    end
  end
  return {
    edge = edge_sum / math.max(3 * edge_pixels, 1),
    inside = inside_sum / math.max(3 * inside_pixels, 1),
    worst_frame = worst / 1000,
  }
end

---Verifies the job as it now stands.
---@param job atlasrun.Job
---@param tolerance number?
---@return atlasrun.Proof
function proof.make(job, tolerance)
  local state = states[job]
  state.proof, state.tolerance = nil, tolerance
  local text = map.serialise(job)
  local read = job_from(job, text)
  local results = rebuild(read, tolerance)
  if withdraw_bled(job, read) then
    return proof.make(job, tolerance)
  end
  warn_of_late_changes(job)
  local pages = {}
  for index, name in ipairs(map.page_names(job)) do
    pages[index] = { name = name, bytes = job.pages[index].bytes }
  end
  state.proof, state.fresh = { text = text, pages = pages, loss = measure_loss(state, results) }, true
  return state.proof
end

---The last proof, if the job would still write just what that was made for.
---@param job atlasrun.Job
---@return atlasrun.Proof?
function proof.standing(job)
  local state = states[job]
  local last = state.proof
  if not last or state.fresh then
    return last
  elseif map.serialise(job) ~= last.text then
    return nil
  end
  for index, page in ipairs(job.pages) do
    if page.bytes ~= last.pages[index].bytes then
      return nil
    end
  end
  return last
end

---@param a atlasrun.Proof
---@param b atlasrun.Proof?
---@return boolean # whether both are of the same files
function proof.same(a, b)
  if not b or a.text ~= b.text then
    return false
  end
  for index, page in ipairs(a.pages) do
    if page.bytes ~= b.pages[index].bytes then
      return false
    end
  end
  return true
end

---A proof of the job as it now stands, for what is made from the map.
---@param job atlasrun.Job
---@return atlasrun.Proof
function proof.ensure(job)
  return proof.standing(job) or proof.make(job, states[job].tolerance)
end

return proof
