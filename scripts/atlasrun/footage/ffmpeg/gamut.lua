-- The filters that bring wide-gamut and HDR video to sRGB. Colours are named to zscale by ITU-T H.273's codes.
local gamut = {}

-- BT.709, BT.601 and sRGB are absent from these, so they keep their values, as they do in browsers.
local PRIMARIES = {
  bt470m = 4,
  film = 8,
  bt2020 = 9,
  smpte428 = 10,
  smpte431 = 11,
  smpte432 = 12,
  ebu3213 = 22,
  ["jedec-p22"] = 22,
}
local TRANSFERS =
  { linear = 8, log100 = 9, log316 = 10, smpte2084 = 16, smpte428 = 17, ["arib-std-b67"] = 18 }

-- Those that are more than two shares of luma, which is all that the host applies.
local SPECIAL_MATRICES =
  { ycgco = 8, bt2020c = 10, ["chroma-derived-nc"] = 12, ["chroma-derived-c"] = 13, ictcp = 14 }
local MATRICES = { bt709 = 1, fcc = 4, bt601 = 6, smpte240m = 7, bt2020 = 9 }

local RGB, BT709, BT2020, LINEAR, SRGB, PQ, HLG = 0, 1, 9, 8, 13, 16, 18

-- In cd/m², from ITU-R BT.2408: the white of graphics in HDR, and the peak that programmes are made for. The peak
-- is fixed, so that one colour comes out the same in every frame and every take.
local WHITE, PEAK = 203, 1000

-- Light below this share of white is kept as it is, and the rest is squeezed to make room for highlights.
local KNEE = 0.5

---@param tags atlasrun.footage.Tags
---@return boolean
function gamut.is_hdr(tags)
  return TRANSFERS[tags.transfer] == PQ or TRANSFERS[tags.transfer] == HLG
end

---@param tags atlasrun.footage.Tags
---@return boolean
function gamut.differs(tags)
  return (PRIMARIES[tags.primaries] or TRANSFERS[tags.transfer] or SPECIAL_MATRICES[tags.matrix]) ~= nil
end

---@param tags atlasrun.footage.Tags
---@param used atlasrun.footage.Coding? nil for RGB
---@param settings atlasrun.footage.Settings
---@param alpha boolean
---@return string filters from planes to planes of 16-bit RGB
function gamut.filters(tags, used, settings, alpha)
  local hdr, planes = gamut.is_hdr(tags), alpha and "gbrap" or "gbrp"
  local primaries = PRIMARIES[tags.primaries] or (hdr and not tags.primaries) and BT2020 or BT709
  local transfer = TRANSFERS[tags.transfer] or tags.transfer == "iec61966-2-1" and SRGB or BT709
  local matrix = used and (not settings.matrix and SPECIAL_MATRICES[tags.matrix] or MATRICES[used.matrix])
    or RGB
  local from = ("zscale=f=bicubic:min=%d:rin=%s:cin=%s:pin=%d:tin=%d:m=%d:r=full:p=%d"):format(
    matrix,
    used and not used.full_range and "limited" or "full",
    used and used.site or "center",
    primaries,
    transfer,
    RGB,
    BT709
  )
  if not hdr then -- an ordinary curve is kept, so that greys match those of BT.709 video
    return ("%s:t=%d,format=%s16le"):format(from, TRANSFERS[tags.transfer] and SRGB or transfer, planes)
  end
  return table.concat({
    ("%s:t=%d:npl=%d,format=%sf32le"):format(from, LINEAR, WHITE, planes),
    ("tonemap=mobius:param=%g:peak=%g:desat=0"):format(KNEE, PEAK / WHITE),
    ("zscale=t=%d,format=%s16le"):format(SRGB, planes),
  }, ",")
end

return gamut
