-- The options of `encode` that choose GPU formats.
local atlas = require "atlasrun.api"

local gpu_option = {}

local families, blocks = {}, {}
for _, name in ipairs(atlas.text.sort(atlas.text.keys(atlas.codec.gpu_formats))) do
  local family = atlas.codec.gpu_formats[name].family
  families[#families + 1] = families[#families] ~= family and family or nil
  blocks[#blocks + 1] = name:match "%-(.*)"
end

gpu_option.OPTIONS = {
  {
    name = "gpu",
    type = "list",
    help = ("also write each page in these GPU formats: %s; needs verify's tolerance"):format(
      table.concat(families, ", ")
    ),
  },
  {
    name = "block",
    choices = blocks,
    default = blocks[1],
    with = "gpu",
    help = "ASTC's block; a larger one takes less memory, and loses more",
  },
}

---@param family any
---@param options table
---@return atlasrun.GpuFormat?
local function format_of(family, options)
  local formats = atlas.codec.gpu_formats
  local format = type(family) == "string" and (formats[family] or formats[family .. "-" .. options.block])
  return format and format.family == family and format or nil
end

---@param options table
---@return string?
function gpu_option.check(options)
  local seen, has_block = {}, options.block == blocks[1]
  local list = options.gpu or {}
  if not list[1] and next(list) then
    return '`gpu` takes a format or a list of them, as in gpu = { "astc", "bc7" }'
  end
  for _, family in ipairs(list) do
    local format = format_of(family, options)
    if not format then
      return ("there is no GPU format %s; %s"):format(
        atlas.text.show(family),
        atlas.text.hint(family, families, "formats")
      )
    elseif seen[family] then
      return ("%s is named twice in `gpu`; keep one"):format(atlas.text.show(family))
    end
    seen[family], has_block = true, has_block or format.name ~= family
  end
  return not has_block and 'only ASTC has blocks of other sizes; add "astc" to `gpu`, or leave `block` out'
    or nil
end

---@param options table that have been checked
---@return string[] # the formats' names in the map
function gpu_option.formats(options)
  local names = {}
  for index, family in ipairs(options.gpu or {}) do
    names[index] = assert(format_of(family, options)).name
  end
  return names
end

return gpu_option
