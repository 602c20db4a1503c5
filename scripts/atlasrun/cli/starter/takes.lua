-- A first script for a video, or for several takes of one character.
local Draft = require "atlasrun.cli.starter.draft"
local atlas = require "atlasrun.api"
local ending = require "atlasrun.cli.starter.ending"
local enlarged = require "atlasrun.cli.starter.enlarged"
local footage = require "atlasrun.footage"
local path = require "atlasrun.util.path"
local sizing = require "atlasrun.cli.starter.sizing"
local spans = require "atlasrun.cli.starter.spans"
local surface = require "atlasrun.cli.starter.surface"
local trials = require "atlasrun.cli.starter.trials"
local words = require "atlasrun.util.words"

---@class atlasrun.starter.Take: atlasrun.footage.Description, atlasrun.starter.Surface
---@field file string
---@field clip string
---@field video atlasrun.Footage
---@field is_animation boolean a short GIF, APNG, WebP or AVIF
---@field span atlasrun.starter.Span
---@field figure atlasrun.starter.Figure?
---@field pitch number? of its cells, if it is enlarged pixel art
---@field frame_bytes number in the atlas, at its own size
---@field still number the share of its ink that `hold` stores only once

local takes = {}

local SAMPLES = 12
local ANIMATIONS, LONGEST_ANIMATION = { gif = true, png = true, apng = true, webp = true, avif = true }, 5
-- Decoded bytes: what a character should take on a phone; what each take may have however many there are; and
-- what a first run can pack in about a minute.
local AIM, LEAST_SHARE, MOST = 15e6, 3e6, 400e6
-- An atlas has about this many bytes for each pixel of ink.
local BYTES_A_PIXEL = 4.6

-- With less than this share to gain, `hold` needs no more draws than usual.
local WORTH_MORE_DRAWS = 0.15

---The samples lie further apart than the clip's frames, so this errs on the low side.
---@param take atlasrun.starter.Take
---@return number
local function still_share(take)
  local factor = math.min(sizing.HEIGHT / (take.figure or take).height, 1)
  local steps = { atlas.scale { factor = factor }, atlas.hold { draws = ending.MANY_DRAWS } }
  local job = not take.pixel_art and trials.on(take.images, steps, take.clip)
  return job
      and (table.remove(job:report().steps).counts["pixels shared"] or 0) / math.max(job.stats.ink_px, 1)
    or 0
end

---@param take atlasrun.starter.Take
local function sample(take)
  local samples, loop = {}, take.span.loop
  local count = math.min(SAMPLES, loop and loop.length or take.frames)
  take.video:read({ from = loop and loop.from, to = loop and loop.to, count = count }, function(shots)
    for _, shot in ipairs(shots) do
      table.insert(samples, shot.image)
    end
  end)
  for field, value in pairs(surface.of(samples, take.clip)) do
    take[field] = value
  end
  take.figure = (take.backdrop or take.alpha) and sizing.figure_in(take.images) or nil
  take.pitch = enlarged.pitch_of(take.images)
  take.still = still_share(take)
  take.frame_bytes, take.images = BYTES_A_PIXEL * (1 - take.still) * surface.ink(take.images) / #samples, {}
end

---@param file string
---@param clip string
---@return atlasrun.starter.Take
local function examine(file, clip)
  local take = footage.describe(file) --[[@as atlasrun.starter.Take]]
  take.file, take.clip, take.video = file, clip, footage.open(file)
  take.is_animation = ANIMATIONS[(file:match "%.(%w+)$" or ""):lower()] and take.duration <= LONGEST_ANIMATION
  take.span = spans.best(take)
  sample(take)
  local loop = take.span.loop
  if loop and not (take.figure or loop.repeats or loop.closes == "cut") then -- smoke looks alike on its way in and out
    take.span = spans.whole(take, take.span.fps)
    sample(take)
  end
  return take
end

---The cheapest choose first, and leave what they do not need to the others.
---@param list atlasrun.starter.Take[]
local function share_memory(list)
  local order, left = table.move(list, 1, #list, 1, {}), AIM
  table.sort(order, function(a, b)
    local first, second = a.frame_bytes * a.span.frames, b.frame_bytes * b.span.frames
    return first < second or first == second and a.clip < b.clip
  end)
  for index, take in ipairs(order) do
    local share = math.max(left / (#order - index + 1), LEAST_SHARE)
    take.span = spans.within(take, take.span, share / math.max(take.frame_bytes, 1))
    left = left - take.frame_bytes * take.span.frames
  end
end

---@param draft atlasrun.starter.Draft
---@param take atlasrun.starter.Take
---@param most number bytes
local function warn_of_length(draft, take, most)
  local span, name = take.span, path.show(take.file)
  local bytes = take.frame_bytes * span.frames
  if bytes > most and not span.loop then
    span.to = math.max(math.floor(take.duration * most / bytes), 1)
    local text = "%s has no loop, and all %.0f seconds of it would take about %s, so the script keeps only the "
      .. "first %d; choose a part with `from` and `to`"
    draft:warn(text, name, take.duration, words.size(math.floor(bytes)), span.to)
  elseif bytes > 2 * AIM then
    local text =
      "%s may take up to %s decoded; for less, choose a part with `from` and `to`, or a smaller scale"
    draft:warn(text, name, words.size(math.floor(bytes)))
  end
end

---@param take atlasrun.starter.Take
---@return string
local function comment_on(take)
  local span = take.span
  local rate = span.fps and (", at %d of its %.0f frames a second"):format(span.fps, take.fps) or ""
  if span.loop then
    local text = "a loop of %.1f of its %.1f seconds%s; `atlasrun scan` lists others"
    return text:format(span.loop.to - span.loop.from, take.duration, rate)
  elseif span.to then
    return ("ONLY THE START of its %.0f seconds%s: set from and to"):format(take.duration, rate)
  end
  return (take.is_animation or not take.video.loop) and "all of it; from, to and fps keep less"
    or ("all of it%s, as it has no loop; for a single action, add loop = false"):format(rate)
end

---@param draft atlasrun.starter.Draft
---@param take atlasrun.starter.Take
local function add_source(draft, take)
  local span, fields = take.span, { draft:way_to(take.file), "clip = " .. Draft.literal(take.clip) }
  fields[#fields + 1] = span.loop
    and (span.max and ("cycle = { max = %g }"):format(span.max) or "cycle = true")
  fields[#fields + 1] = span.to and ("to = %d"):format(span.to)
  fields[#fields + 1] = span.fps and ("fps = %d"):format(span.fps)
  draft:add(true, ("video { %s }"):format(table.concat(fields, ", ")), comment_on(take))
end

---@param draft atlasrun.starter.Draft
---@param list atlasrun.starter.Take[]
---@return atlasrun.starter.Surface # of them all
local function add_keys(draft, list)
  local all, keyed = { alpha = false, pixel_art = true, images = {} }, {}
  for _, take in ipairs(list) do
    all.alpha, all.backdrop = all.alpha or take.alpha, all.backdrop or take.backdrop
    all.pixel_art, all.haze = all.pixel_art and take.pixel_art, math.max(all.haze or 0, take.haze or 0)
    keyed[#keyed + 1] = take.backdrop and Draft.literal(take.clip:gsub("[*?[{]", "[%0]") .. "/*")
    if not (take.alpha or take.backdrop) then
      local text = "%s is opaque, and has no plain backdrop throughout, so the script keeps its whole picture. "
        .. 'If there is one, name its colour with atlas.key { color = "#rrggbb" }, or cut to it with `crop`, `from` '
        .. "and `to`; otherwise give a matte from another tool to atlas.mask"
      draft:warn(text, path.show(take.file))
    end
  end
  all.haze = all.haze > 0 and all.haze or nil
  surface.add_key(
    draft,
    all,
    keyed[1] and #keyed < #list and ("{ %s }"):format(table.concat(keyed, ", ")) or nil
  )
  return all
end

---@param list atlasrun.starter.Take[]
---@return string
local function describe(list)
  local frames, width, height, uneven = 0, 0, 0, false
  for _, take in ipairs(list) do
    frames, width, height = frames + take.frames, math.max(width, take.width), math.max(height, take.height)
    uneven = uneven or take.width ~= list[1].width or take.height ~= list[1].height
  end
  local lead = list[2] and ("%d videos with "):format(#list) or ""
  return ("%s%s of %s%dx%d"):format(
    lead,
    words.counted(frames, "frames"),
    uneven and "up to " or "",
    width,
    height
  )
end

---@param draft atlasrun.starter.Draft
---@param files string[]
function takes.write(draft, files)
  local list, taken = {}, {}
  for index, file in ipairs(files) do
    local clip = Draft.name_of(file)
    clip = taken[clip] and ("%s-%d"):format(clip, index) or clip
    list[index], taken[clip] = examine(file, clip), true
  end
  local pitch = enlarged.mark_takes(list)
  local size, still = sizing.choose(list), 0
  for _, take in ipairs(list) do
    take.frame_bytes, still = take.frame_bytes * size.factors[take] ^ 2, math.max(still, take.still)
  end
  share_memory(list)
  for _, take in ipairs(list) do
    warn_of_length(draft, take, MOST / #list)
    add_source(draft, take)
  end
  local all = add_keys(draft, list)
  local is_cut_out = all.backdrop or all.alpha
  if pitch then
    enlarged.add_step(draft, true)
  end
  sizing.add_scale(draft, size, all.pixel_art)
  for _, take in ipairs(list) do
    local loop = take.span.loop
    if loop and loop.closes == "morph" and loop.morph then
      local code = ("clip { %s, morph = %d }"):format(Draft.literal(take.clip), loop.morph.frames)
      draft:add(true, code, "closes the loop with no jump")
    end
  end
  if is_cut_out and not all.pixel_art then
    surface.add_floor(draft, all.haze, true)
  end
  sizing.add_pivot(draft, size)
  draft.summary = describe(list) .. surface.describe(all)
  ending.add(draft, {
    side = size.side / (pitch or 1),
    cut_out = is_cut_out,
    pixel_art = all.pixel_art,
    noisy = true,
    still = still > WORTH_MORE_DRAWS,
  })
end

return takes
