-- The filters that take a video's stored frames to what a player shows, in a format that the host reads.
local formats = require "atlasrun.footage.ffmpeg.formats"
local limits = require "atlasrun.footage.limits"

---What a run without filters has shown.
---@class atlasrun.footage.Probe
---@field container atlasrun.Container
---@field tags atlasrun.footage.Tags
---@field first atlasrun.footage.Announcement as ffmpeg turns it
---@field alpha_tags? atlasrun.footage.Tags of a second stream
---@field gamut? string the filters to sRGB

local filters = {}

-- Scaling to an even width leaves ratios such as 1280:1281, which are not worth a blur.
local NEARLY_SQUARE = 0.01

local RGBA, FULL_CHROMA = "rgba|rgba64le", "yuv444p|yuva444p|yuv444p16le|yuva444p16le"
local TURNS = { "transpose=cclock", "hflip,vflip", "transpose=clock" }

---A scaler that ffmpeg puts in by itself gives limited range, and bytes that depend on the processor.
---@param format string to give
---@param tags atlasrun.footage.Tags
---@param size string? as "width:height"
---@param range string? to give; by default the stored one
---@return string
local function rescale(format, tags, size, range)
  local stored = tags.range == "full" and "pc" or "tv"
  local filter =
    "scale=%s:in_range=%s:out_range=%s:flags=bicubic+accurate_rnd+full_chroma_int+bitexact,format=%s"
  return filter:format(size or "iw:ih", stored, range or stored, format)
end

---The stored rows are stretched, which after a quarter turn are columns.
---@param probe atlasrun.footage.Probe
---@return string? size nil if the pixels are square
local function square_size(probe)
  local width, height, aspect = probe.first.width, probe.first.height, probe.first.aspect
  if math.abs(aspect - 1) <= NEARLY_SQUARE then
    return nil
  elseif probe.tags.turns % 2 == 0 then
    width = math.max(1, math.floor(width * aspect + 0.5))
  else
    height = math.max(1, math.floor(height / aspect + 0.5))
  end
  limits.check_size(probe.container.name, width, height)
  return ("%d:%d"):format(width, height)
end

---@param probe atlasrun.footage.Probe
---@param format string what the frames are by now
---@return string? filter
local function last_filter(probe, format)
  local size, known = square_size(probe), format == FULL_CHROMA or formats.layout(format, 1, 1)
  local wanted = known and format or formats.is_yuv(format) and FULL_CHROMA or RGBA
  return (size or not known) and rescale(wanted, probe.tags, size) or nil
end

---Whether the filters that are to come can take the stored chroma as it is.
---@param probe atlasrun.footage.Probe
---@return boolean
local function suits_filters(probe)
  local tags = probe.tags
  local layout = formats.layout(tags.format, 1, 1)
  if not layout then
    return not formats.is_yuv(tags.format)
  elseif probe.gamut then
    local whole = not (layout.half_x and tags.width % 2 == 1 or layout.half_y and tags.height % 2 == 1)
    return whole and layout.model ~= "gray"
  end
  return tags.turns % 2 == 0 or not layout.half_x == not layout.half_y
end

---mergeplanes copies the samples, where alphamerge would bring them all to 8 bits and limited range. It wants
---one format and one set of labels on both inputs.
---@param probe atlasrun.footage.Probe
---@param chain string[] added to
---@return string format
---@return string alpha_filters
local function merge_alpha(probe, chain)
  local model, sampling, depth = probe.tags.format:match "^(%a%a%a)(%d*)p(%w*)$"
  local planar = (model == "yuv" and (depth == "" or depth == "10le") or model == "gbr")
    and suits_filters(probe)
  if not planar then
    model, sampling, depth = "yuv", "444", "16le"
    table.insert(chain, rescale("yuv444p16le", probe.tags))
  end
  local format = ("%sa%sp%s"):format(model, sampling, depth)
  local alike = "setparams=range=pc:colorspace=unknown,setsar=1"
  table.insert(chain, alike .. "[color];[color][alpha]mergeplanes=0x00010210:" .. format)
  return format, rescale(model .. sampling .. "p" .. depth, probe.alpha_tags, nil, "pc") .. "," .. alike
end

---Many files are marked as interlaced that are not, or with the wrong field first, so idet judges the frames
---wherever it takes their format. Without its spatial check, yadif leaves whatever stands still as it is.
---@param format string
---@param first_field "tff"|"bff"
---@return string filters
local function deinterlace(format, first_field)
  local judged = format:find "^yuvj?4[24][24]p" or format:find "^yuvj?420p" or format:find "^yuva%d+p$"
  return ("setfield=%s,yadif=mode=send_frame_nospatial:deint=interlaced"):format(
    judged and "prog,idet" or first_field
  )
end

---FFmpeg turns frames before any filter of ours. That is too early for fields, planes and chroma that are to be
---worked on, and it loses the full range of chroma that it has to resample.
---@param probe atlasrun.footage.Probe
---@return boolean
local function needs_stored_frames(probe)
  local tags, first = probe.tags, probe.first
  local resampled = tags.turns % 2 == 1 and first.format ~= tags.format and tags.range == "full"
  return resampled or (first.first_field or tags.first_field or probe.gamut or probe.alpha_tags) ~= nil
end

---@param probe atlasrun.footage.Probe
---@return string[] chain empty for most videos
---@return boolean unturned it starts from the frames as they are stored
---@return string? alpha_filters for the second stream
function filters.plan(probe)
  if not needs_stored_frames(probe) then
    return { last_filter(probe, probe.first.format) }, false
  end
  local tags, chain, format, alpha_filters = probe.tags, {}, probe.tags.format, nil
  if probe.alpha_tags then
    format, alpha_filters = merge_alpha(probe, chain)
  elseif not suits_filters(probe) then
    format, chain[1] = FULL_CHROMA, rescale(FULL_CHROMA, tags)
  elseif not (formats.is_yuv(format) or format:find "^gray") then
    -- Only by way of RGBA do a palette and packed channels become planes without passing through YUV.
    format, chain[1] = "gbrp", rescale(RGBA, tags) .. ",format=gbrap|gbrap16le"
  end
  local first_field = probe.first.first_field or tags.first_field
  chain[#chain + 1] = first_field and deinterlace(format, first_field)
  if probe.gamut then
    format, chain[#chain + 1] = "gbrp", probe.gamut
  end
  chain[#chain + 1] = probe.container.mirrored and "vflip" or nil
  chain[#chain + 1] = TURNS[tags.turns]
  chain[#chain + 1] = last_filter(probe, format)
  return chain, true, alpha_filters
end

return filters
