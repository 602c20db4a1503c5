-- What the line in which ffmpeg describes a stream says of its colour, its fields and its rate.
local coding = require "atlasrun.footage.coding"

---Where no remark says otherwise, the names are ffmpeg's.
---@class atlasrun.footage.Tags
---@field format string the stored pixel format
---@field width integer as stored
---@field height integer
---@field matrix? string
---@field primaries? string
---@field transfer? string
---@field range? "limited"|"full"
---@field site? string where chroma sits
---@field first_field? "tff"|"bff" if it is marked as interlaced
---@field rate? number frames a second
---@field turns integer quarters of a turn, counter-clockwise, that set it upright

local RANGES = { tv = "limited", pc = "full" }
local FIRST_FIELDS = { top = "tff", bottom = "bff" }

-- One of these stands for the matrix, the primaries and the transfer, where all three have that name.
local THREEFOLD = { bt709 = true, bt470bg = true, smpte170m = true, smpte240m = true, fcc = true }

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

---@param name string
---@return string?
local function stated(name)
  return name ~= "unknown" and name ~= "reserved" and name or nil
end

---@param track atlasrun.footage.Track
---@return atlasrun.footage.Tags
return function(track)
  local summary = track.summary
  -- As in "yuv420p(tv, bt709/unknown/unknown, top first, left), 64x48".
  local format, details, width, height = summary:match ", ([%w_]+)(%b()), (%d+)x(%d+)"
  if not format then
    format, details, width, height = summary:match ", ([%w_]+)(), (%d+)x(%d+)"
  end
  local tags = {
    format = format or "",
    width = math.tointeger(width) or 0,
    height = math.tointeger(height) or 0,
    rate = exact_rate(tonumber(summary:match "([%d.]+) tbr" or summary:match "([%d.]+) fps")),
    turns = math.floor((track.rotation or 0) / 90 + 0.5) % 4,
  }
  for detail in tostring(details):gmatch "[(,] ?([^,()]+)" do
    local matrix, primaries, transfer = detail:match "^(.-)/(.-)/(.*)"
    if matrix then
      tags.matrix, tags.primaries, tags.transfer = stated(matrix), stated(primaries), stated(transfer)
    end
    tags.matrix = THREEFOLD[detail] and detail or tags.matrix
    tags.range = RANGES[detail] or tags.range
    tags.site = coding.is_site(detail) and detail or tags.site
    tags.first_field = FIRST_FIELDS[detail:match "^(%a+) .*first"] or tags.first_field
  end
  if tags.format:find "^yuvj" or (tags.format:find "^gray" and not tags.range) then
    tags.range = "full"
  end
  return tags
end
