-- Whether a video's colour is premultiplied by its alpha. No tag says, so the frames are looked at. One verdict
-- holds for the whole clip, and where the signs are mixed it is "straight", which changes nothing.
local Batch = require "atlasrun.footage.batch"
local native = require "atlasrun.native.video"

local alpha = {}

-- Compression takes a few pixels of a premultiplied picture above their alpha; no more than this share of them.
local STRAY_SHARE = 0.02

-- Fewer pixels than this, fading with their alpha, may be a drawing's shading.
local ENOUGH_PIXELS = 16

-- A fade-in or a dark opening proves little, so the seconds after it are looked at too, this often.
local SURVEY_SECONDS, SURVEY_STEP = 4, 0.25

---@param signs atlasrun.native.AlphaSigns
---@return boolean
local function must_be_straight(signs)
  return signs.too_bright > STRAY_SHARE * signs.tinted
end

---@param reader atlasrun.footage.Reader one that is not in use
---@param span atlasrun.footage.Span
---@param from number
---@param signs atlasrun.native.AlphaSigns added to
local function survey(reader, span, from, signs)
  local to = math.min(from + SURVEY_SECONDS, span.to or reader:extent().duration)
  if to <= from + SURVEY_STEP then
    return
  end
  reader:pass({ from = from, to = to, step = SURVEY_STEP }, Batch.usual_size, function(shots)
    for _, shot in ipairs(shots) do
      for name, count in pairs(native.alpha_signs(shot.image)) do
        signs[name] = signs[name] + count
      end
    end
  end)
end

---@param shots atlasrun.footage.Shot[] the next of the clip
---@param span atlasrun.footage.Span
---@param new_reader fun(): atlasrun.footage.Reader
---@return "straight"|"premultiplied"|nil # nil while the two give the same pictures
function alpha.measure(shots, span, new_reader)
  for _, shot in ipairs(shots) do
    local signs = native.alpha_signs(shot.image)
    if signs.tinted > 0 then
      if not must_be_straight(signs) then
        survey(new_reader(), span, shot.start, signs)
      end
      local fades = signs.fading >= ENOUGH_PIXELS and signs.fading > signs.level
      return fades and not must_be_straight(signs) and "premultiplied" or "straight"
    end
  end
  return nil
end

return alpha
