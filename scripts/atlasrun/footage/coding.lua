-- How a video's samples stand for colour: what ffmpeg's names mean, and the guesses where a file is silent.
local coding = {}

-- Whether chroma is halved across, and down.
local SAMPLINGS =
  { ["420"] = { true, true }, ["422"] = { true, false }, ["440"] = { false, true }, ["444"] = {} }

---@param suffix string
---@return integer? bits
local function depth_of(suffix)
  local bits = suffix == "" and 8 or math.tointeger(tonumber(suffix:match "^(%d+)le$"))
  return bits and bits >= 8 and bits <= 16 and bits or nil
end

---@param frame atlasrun.footage.Announcement
---@return atlasrun.native.Layout? layout nil if the host does not read that pixel format
function coding.layout(frame)
  local layout = { width = frame.width, height = frame.height }
  local variant, sampling, suffix = frame.format:match "^yuv([aj]?)(%d%d%d)p(.*)"
  if SAMPLINGS[sampling] then
    layout.model, layout.depth = variant == "a" and "yuva" or "yuv", depth_of(suffix)
    layout.half_x, layout.half_y = table.unpack(SAMPLINGS[sampling], 1, 2)
  elseif frame.format:find "^gray" then
    layout.model, layout.depth = "gray", depth_of(frame.format:sub(5))
  else
    layout.model, layout.depth = "rgba", ({ rgba = 8, rgba64le = 16 })[frame.format]
  end
  return layout.depth and layout or nil
end

coding.TO_RGBA = "format=rgba|rgba64le"

---@param format string one that `coding.layout` does not know
---@return string filter that turns it into one that it does, without a change of colour model
function coding.filter_for(format)
  local is_yuv = format:find "yu" or format:find "yv" or format:find "^nv" or format:find "^p%d"
  return is_yuv and "format=yuv444p|yuva444p|yuv444p16le|yuva444p16le" or coding.TO_RGBA
end

---@param format string
---@return boolean
function coding.has_alpha(format)
  return (format:gsub("gray", ""):gsub("bayer", ""):find "a") ~= nil
end

---@class atlasrun.footage.Tags
---@field matrix? string
---@field range? "limited"|"full"
---@field site? string ffmpeg's name for where chroma sits
---@field hdr? boolean
---@field rate? number frames a second

-- Red's and blue's shares of luma.
local MATRICES = {
  bt601 = { 0.299, 0.114 },
  bt709 = { 0.2126, 0.0722 },
  bt2020 = { 0.2627, 0.0593 },
  fcc = { 0.30, 0.11 },
  smpte240m = { 0.212, 0.087 },
}
local MATRIX_NAMES = { bt470bg = "bt601", smpte170m = "bt601", bt2020nc = "bt2020", bt2020c = "bt2020" }
local RANGE_NAMES = { tv = "limited", pc = "full" }
local SITES = {
  left = { -1, 0 },
  center = { 0, 0 },
  topleft = { -1, -1 },
  top = { 0, -1 },
  bottomleft = { -1, 1 },
  bottom = { 0, 1 },
}

---The log rounds a rate to two decimals.
---@param shown number?
---@return number?
local function exact_rate(shown)
  if not shown or shown <= 0 then
    return nil
  end
  local ntsc = math.floor(shown * 1.001 + 0.5) / 1.001
  return shown % 1 ~= 0 and math.abs(ntsc - shown) < 0.006 and ntsc or shown
end

---@param track atlasrun.footage.Track
---@return atlasrun.footage.Tags
function coding.tags(track)
  local summary = track.summary
  local tags = { rate = exact_rate(tonumber(summary:match "([%d.]+) tbr" or summary:match "([%d.]+) fps")) }
  -- As in "yuv420p(tv, bt709/unknown/unknown, progressive, left)", where the matrix is the first of three.
  for word in (summary:match ", %w+%((.-)%), %d+x%d+" or ""):gmatch "[^, ]+" do
    local matrix = word:match "^[^/]*"
    tags.matrix = tags.matrix or MATRIX_NAMES[matrix] or MATRICES[matrix] and matrix or nil
    tags.range = tags.range or RANGE_NAMES[word]
    tags.site = SITES[word] and word or tags.site
    tags.hdr = tags.hdr or word:find "smpte2084" ~= nil or word:find "arib%-std%-b67" ~= nil
  end
  if summary:find ", yuvj%d" or (summary:find ", gray" and not tags.range) then
    tags.range = "full"
  end
  return tags
end

---@param track atlasrun.footage.Track?
---@return integer quarters of a turn, counter-clockwise
function coding.turns(track)
  return math.floor((track and track.rotation or 0) / 90 + 0.5) % 4
end

---What players assume of a video with no tag: high definition is BT.709.
---@param track atlasrun.footage.Track
---@return string matrix
function coding.guess_matrix(track)
  local width, height = track.summary:match ", (%d+)x(%d+)"
  return ((tonumber(width) or 0) >= 1280 or (tonumber(height) or 0) > 576) and "bt709" or "bt601"
end

---@param matrix string
---@return number red
---@return number blue
function coding.shares(matrix)
  return MATRICES[matrix][1], MATRICES[matrix][2]
end

---@param name string
---@param turns integer
---@return integer x
---@return integer y
function coding.site(name, turns)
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
function coding.measure_site(picture, turns)
  local x, y = coding.site("left", turns)
  local site = picture:measure_site(y ~= 0)
  return site and site * (x + y) > LEFT_ENOUGH and "left" or "center"
end

return coding
