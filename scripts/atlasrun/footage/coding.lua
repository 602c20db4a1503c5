-- How a video's samples stand for colour, and the guesses where a file is silent.
local coding = {}

-- Red's and blue's shares of luma.
local MATRICES = {
  bt601 = { 0.299, 0.114 },
  bt709 = { 0.2126, 0.0722 },
  bt2020 = { 0.2627, 0.0593 },
  fcc = { 0.30, 0.11 },
  smpte240m = { 0.212, 0.087 },
}
local MATRIX_NAMES = { bt470bg = "bt601", smpte170m = "bt601", bt2020nc = "bt2020", bt2020c = "bt2020" }
local SITES = {
  left = { -1, 0 },
  center = { 0, 0 },
  topleft = { -1, -1 },
  top = { 0, -1 },
  bottomleft = { -1, 1 },
  bottom = { 0, 1 },
}

---@param name string?
---@return string? matrix by the name that scripts use, if it is one that the host applies
function coding.matrix_named(name)
  return MATRIX_NAMES[name] or MATRICES[name] and name or nil
end

---@param name string
---@return boolean
function coding.is_site(name)
  return SITES[name] ~= nil
end

---What players assume of a video with no tag: high definition is BT.709.
---@param tags atlasrun.footage.Tags
---@return string matrix
function coding.guess_matrix(tags)
  if tags.primaries == "bt2020" then
    return "bt2020"
  end
  return (tags.width >= 1280 or tags.height > 576) and "bt709" or "bt601"
end

---@param name string
---@param turns integer
---@return integer x
---@return integer y
local function site_after(name, turns)
  local x, y = SITES[name][1], SITES[name][2]
  for _ = 1, turns do
    x, y = y, -x
  end
  return x, y
end

-- Centred samples measure within 0.1 of 0, and left ones from 0.55 to 1, as blur and compression allow.
local LEFT_ENOUGH = 0.35

---A decoder says "left" also of a file that says nothing, and many of those are centred.
---@param picture atlasrun.native.Picture
---@param turns integer
---@return "left"|"center"
local function measure_site(picture, turns)
  local x, y = site_after("left", turns)
  local site = picture:measure_site(y ~= 0)
  return site and site * (x + y) > LEFT_ENOUGH and "left" or "center"
end

---What a script says of the samples, or else what the file does, or else a guess.
---@class atlasrun.footage.Coding
---@field matrix string
---@field guessed boolean the matrix is
---@field full_range boolean
---@field site string

---@param settings atlasrun.footage.Settings
---@param tags atlasrun.footage.Tags
---@param picture atlasrun.native.Picture upright
---@return atlasrun.footage.Coding
function coding.of(settings, tags, picture)
  local matrix = settings.matrix or coding.matrix_named(tags.matrix)
  return {
    matrix = matrix or coding.guess_matrix(tags),
    guessed = not matrix,
    full_range = (settings.range or tags.range) == "full",
    site = settings.chroma or tags.site ~= "left" and tags.site or measure_site(picture, tags.turns),
  }
end

---@param crop atlasrun.footage.Crop
---@param used atlasrun.footage.Coding? nil for RGBA
---@param turns integer? that the picture has been through
---@return atlasrun.native.Conversion
function coding.conversion(crop, used, turns)
  used = used or { matrix = "bt709", guessed = false, full_range = true, site = "center" }
  local conversion = { crop = crop, full_range = used.full_range }
  conversion.red, conversion.blue = table.unpack(MATRICES[used.matrix])
  conversion.site_x, conversion.site_y = site_after(used.site, turns or 0)
  return conversion
end

return coding
