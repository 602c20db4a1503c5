-- What ffmpeg's names for pixel formats mean.
local formats = {}

-- Whether chroma is halved across, and down.
local SAMPLINGS =
  { ["420"] = { true, true }, ["422"] = { true, false }, ["440"] = { false, true }, ["444"] = {} }

---@param suffix string
---@return integer? bits
local function depth_of(suffix)
  local bits = suffix == "" and 8 or math.tointeger(tonumber(suffix:match "^(%d+)le$"))
  return bits and bits >= 8 and bits <= 16 and bits or nil
end

---@param format string
---@param width integer
---@param height integer
---@return atlasrun.native.Layout? layout nil if the host does not read that pixel format
function formats.layout(format, width, height)
  local layout = { width = width, height = height }
  local variant, sampling, suffix = format:match "^yuv([aj]?)(%d%d%d)p(.*)"
  if SAMPLINGS[sampling] then
    layout.model, layout.depth = variant == "a" and "yuva" or "yuv", depth_of(suffix)
    layout.half_x, layout.half_y = table.unpack(SAMPLINGS[sampling], 1, 2)
  elseif format:find "^gray" then
    layout.model, layout.depth = "gray", depth_of(format:sub(5))
  else
    layout.model, layout.depth = "rgba", ({ rgba = 8, rgba64le = 16 })[format]
  end
  return layout.depth and layout or nil
end

---@param format string
---@return boolean
function formats.is_yuv(format)
  return (format:find "yu" or format:find "yv" or format:find "^nv" or format:find "^p%d") ~= nil
end

---@param format string
---@return boolean
function formats.has_alpha(format)
  return (format:gsub("gray", ""):gsub("bayer", ""):find "a") ~= nil
end

return formats
