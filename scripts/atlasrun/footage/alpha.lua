-- Whether a video's colour is premultiplied by its alpha. No tag says, so the frames are looked at. One verdict
-- holds for the whole clip, and where the signs are mixed it is "straight", which changes nothing.
local Batch = require "atlasrun.footage.batch"
local native = require "atlasrun.native.video"

local alpha = {}

-- Compression takes a few pixels of a premultiplied picture above their alpha; no more than this share of them.
local STRAY_SHARE = 0.02

-- Fewer pixels than this say nothing of their octave of alpha.
local ENOUGH_PIXELS = 8

-- The octaves of alpha that are compared, best first: from 16 up, and then from 8, where noise has a say.
local OCTAVES = { 5, 6, 7, 8, 4 }

-- A soft edge spans this many octaves, and a few flat panes and shadows do not.
local MANY_OCTAVES = 4

-- A fade-in or a dark opening proves little, so the seconds after it are looked at too, this often.
local SURVEY_SECONDS, SURVEY_STEP = 4, 0.25

---@param signs atlasrun.native.AlphaSigns
---@return integer pixels translucent, and not black
local function tinted(signs)
  local pixels = 0
  for _, octave in ipairs(signs) do
    pixels = pixels + octave.pixels
  end
  return pixels
end

---@param signs atlasrun.native.AlphaSigns
---@return boolean
local function must_be_straight(signs)
  return signs.too_bright > STRAY_SHARE * tinted(signs)
end

---From one octave to the next, a product doubles and straight colour stays level; the line is drawn halfway. It
---takes three octaves, since two may be just a dark shadow and a bright pane of glass.
---@param signs atlasrun.native.AlphaSigns
---@return boolean
local function fades_with_alpha(signs)
  local means = {}
  for _, index in ipairs(OCTAVES) do
    local octave = signs[index]
    if octave.pixels >= ENOUGH_PIXELS and #means < 3 then
      table.insert(means, { alpha = octave.alpha / octave.pixels, color = octave.color / octave.pixels })
    end
  end
  table.sort(means, function(a, b)
    return a.alpha < b.alpha
  end)
  local function rises(low, high)
    return high.color / low.color > math.sqrt(high.alpha / low.alpha)
  end
  return #means == 3 and rises(means[1], means[2]) and rises(means[2], means[3])
end

---@param total atlasrun.native.AlphaSigns
---@param signs atlasrun.native.AlphaSigns
local function add(total, signs)
  total.too_bright = total.too_bright + signs.too_bright
  total.above_alpha = total.above_alpha + signs.above_alpha
  for index, octave in ipairs(signs) do
    for name, sum in pairs(octave) do
      total[index][name] = total[index][name] + sum
    end
  end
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
      add(signs, native.alpha_signs(shot.image))
    end
  end)
end

---Without loss, no product is above its alpha at all. Straight colour keeps below it over many octaves only if it is
---as dark as the faintest of them, so a rise from the first to the last is enough, whatever lies between.
---@param images atlasrun.Image[] that were stored without loss
---@return boolean
function alpha.of_stills(images)
  local total = images[1] and native.alpha_signs(images[1])
  for index = 2, #images do
    add(total, native.alpha_signs(images[index]))
  end
  if not total or total.above_alpha > 0 then
    return false
  end
  local means = {}
  for _, octave in ipairs(total) do
    means[#means + 1] = octave.pixels >= ENOUGH_PIXELS and octave.color / octave.pixels or nil
  end
  return #means >= MANY_OCTAVES and means[#means] > 2 * means[1] or fades_with_alpha(total)
end

---@param shots atlasrun.footage.Shot[] the next of the clip
---@param span atlasrun.footage.Span
---@param new_reader fun(): atlasrun.footage.Reader
---@return "straight"|"premultiplied"|nil # nil while the two give the same pictures
function alpha.measure(shots, span, new_reader)
  for _, shot in ipairs(shots) do
    local signs = native.alpha_signs(shot.image)
    if tinted(signs) > 0 then
      if not must_be_straight(signs) then
        survey(new_reader(), span, shot.start, signs)
      end
      return fades_with_alpha(signs) and not must_be_straight(signs) and "premultiplied" or "straight"
    end
  end
  return nil
end

return alpha
