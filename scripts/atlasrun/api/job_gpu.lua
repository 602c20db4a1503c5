-- A job's methods for GPU formats.
local errors = require "atlasrun.util.errors"
local gpu = require "atlasrun.model.gpu"
local jobs = require "atlasrun.model.job"
local layout = require "atlasrun.model.layout"
local native = require "atlasrun.native.gpu"
local options = require "atlasrun.options"
local proof = require "atlasrun.engine.proof"

---@class atlasrun.Job
local Job = jobs.methods

local RAGGED = "page %d is %dx%d, which is not whole blocks of %d pixels, so it has no %s file; "
  .. "pad or scale what is on it to a multiple of that"

---Gives each page a file in each of these GPU formats, in place of those that it has. A data page gets none.
---@param formats string[] by their names in the map, such as "astc-4x4"
---@param effort integer? as for `encode`
function Job:encode_gpu(formats, effort)
  local parts = jobs.parts(self, "encode_gpu")
  formats = options.convert("job:encode_gpu", { name = "formats", type = "list" }, formats)
  effort = effort and options.integer("job:encode_gpu", "effort", effort, 0, 9)
  local sources = formats[1] and gpu.sources(layout.check(parts))
  for index, page in ipairs(self.pages) do
    local files, width, height = {}, page.image.width, page.image.height
    for _, name in ipairs(page.data and {} or formats) do
      local format = gpu.find(name)
      if format.whole_blocks and (width % format.block ~= 0 or height % format.block ~= 0) then
        self:warn(RAGGED:format(index, width, height, format.block, name))
      else
        files[#files + 1] =
          { format = name, bytes = gpu.encode(name, sources[index], effort), effort = effort }
      end
    end
    page.gpu = files[1] and files
  end
end

---A page as a graphics card shows it, with straight alpha.
---@param page integer
---@param format string
---@return atlasrun.Image? # nil if the page has no file in that format
function Job:decode_gpu(page, format)
  local view, wanted = layout.check(jobs.parts(self, "decode_gpu")), gpu.find(format)
  page = options.integer("job:decode_gpu", "page", page, 1, #view.pages)
  for _, file in ipairs(gpu.files_of(view.pages[page], page)) do
    if file.format == format then
      return native.decode(wanted.family, wanted.block, gpu.sources(view)[page], file.bytes)
    end
  end
end

---@type table<atlasrun.Proof, table<string, table<integer, atlasrun.File>>>
local copies = setmetatable({}, { __mode = "k" })

---For an engine that cannot use the map's own files in a GPU format: adds verified copies, once for all who ask.
---@param format string
---@param variant atlasrun.GpuVariant
---@return table<integer, string> # the name of each page's copy, if the page has that format
function Job:add_gpu_copies(format, variant)
  local parts = jobs.parts(self, "add_gpu_copies")
  if variant ~= "straight" and variant ~= "flipped" then
    errors.raise(
      'job:add_gpu_copies takes a format, and "straight" or "flipped", not %s',
      options.show(variant)
    )
  end
  local made, key, names = proof.rely_on(parts), gpu.find(format).name .. variant, {}
  copies[made] = copies[made] or {}
  local is_new = not copies[made][key]
  copies[made][key] = copies[made][key] or proof.make_gpu_copies(parts, format, variant)
  for index = 1, #made.pages do
    local file = copies[made][key][index]
    names[index] = file and file.name
    if file and is_new then
      self:add_file(file.name, file.bytes)
    end
  end
  return names
end
