local anchor = require "atlasrun.stages.onion.anchor"
local atlas = require "atlasrun.api"
local drift = require "atlasrun.stages.onion.drift"
local groups = require "atlasrun.stages.onion.groups"
local marks = require "atlasrun.stages.onion.marks"
local picks = require "atlasrun.stages.sheets.picks"

---@class atlasrun.Pin where an overlay would go by itself
---@field overlay atlasrun.Frame
---@field body atlasrun.Frame
---@field x integer its top-left corner, from the body's
---@field y integer
---@field score integer its most matching pixels, even if they are too few
---@field matched boolean
---@field ink integer
---@field index integer

---@param job atlasrun.Job
---@param options table
---@return atlasrun.Frame[] overlays, atlasrun.Frame[] bodies
local function choose(job, options)
  local is_overlay, is_body = atlas.text.matcher(options.overlay), atlas.text.matcher(options.body)
  local overlays, bodies, shared = {}, {}, false
  for _, frame in ipairs(job.frames) do
    if not frame.data and is_overlay(frame.name) then
      overlays[#overlays + 1], shared = frame, shared or is_body(frame.name)
    elseif not frame.data and is_body(frame.name) then
      bodies[#bodies + 1] = frame
    end
  end
  if #overlays == 0 then
    picks.refuse(job, "overlay", options.overlay)
  elseif #bodies == 0 and shared then
    atlas.fail "every frame that `body` matches is an overlay too; narrow `overlay`"
  elseif #bodies == 0 then
    picks.refuse(job, "body", options.body)
  end
  return overlays, bodies
end

---The middle of the topmost inked row of the first body that has ink.
---@param bodies atlasrun.Frame[]
---@return { body: atlasrun.Frame, x: number, y: number }
local function muzzle_of(bodies)
  for _, body in ipairs(bodies) do
    local _, top = body.image:ink_box()
    if top then
      local left, _, width = body.image:ink_box(0, top, body.image.width, 1)
      return { body = body, x = left + width / 2, y = top + 0.5 }
    end
  end
  return atlas.fail("%s has no ink to pin anything to; name another `body`", bodies[1].name)
end

---@param pin atlasrun.Pin
---@param muzzle { body: atlasrun.Frame, x: number, y: number }
local function centre(pin, muzzle)
  local image = pin.overlay.image
  local x, y, width, height = image:ink_box()
  pin.body = muzzle.body
  pin.x = math.floor(muzzle.x - (x and x + width / 2 or image.width / 2) + 0.5)
  pin.y = math.floor(muzzle.y - (y and y + height / 2 or image.height / 2) + 0.5)
end

---@param overlays atlasrun.Frame[]
---@param bodies atlasrun.Frame[]
---@param corners atlasrun.Corners
---@param options table
---@return atlasrun.Pin[]
local function match(overlays, bodies, corners, options)
  local muzzle, searches, pins = muzzle_of(bodies), {}, {}
  for _, overlay in ipairs(overlays) do
    for _, body in ipairs(bodies) do
      searches[#searches + 1] = {
        fixed = body.image,
        moving = overlay.image,
        x = corners[overlay].x - corners[body].x,
        y = corners[overlay].y - corners[body].y,
        window = options.window or drift.ANYWHERE,
      }
    end
  end
  local found = atlas.kernels.shape.matches(searches, options.tolerance)
  for index, overlay in ipairs(overlays) do
    local pin = { overlay = overlay, score = -1, ink = overlay.image:ink(), index = index }
    for at, body in ipairs(bodies) do
      local shift = found[(index - 1) * #bodies + at]
      if shift.score > pin.score then
        pin.body, pin.x, pin.y, pin.score = body, shift.x, shift.y, shift.score
      end
    end
    pin.matched, pins[index] = pin.score >= options.matches, pin
    if not pin.matched then
      centre(pin, muzzle)
    end
  end
  return pins
end

---The pins in the order in which they may lead: matched ones from the best down, and then the rest.
---@param pins atlasrun.Pin[]
---@return atlasrun.Pin[]
local function ranked(pins)
  local list = table.move(pins, 1, #pins, 1, {})
  table.sort(list, function(a, b)
    local score_a, score_b = a.matched and a.score or 0, b.matched and b.score or 0
    return score_a > score_b or score_a == score_b and a.index < b.index
  end)
  return list
end

---@param list atlasrun.Pair[]
---@param drawings atlasrun.Groups
---@param corners atlasrun.Corners
local function follow(list, drawings, corners)
  drift.measure(list, corners)
  for _, pair in ipairs(list) do
    if pair.verdict == "one drawing" and not drawings:together(pair.first, pair.second) then
      drawings:register(pair, corners)
    end
  end
end

---Groups the overlays by drawing, and moves each group onto its first-ranked frame. Neighbours in a clip go
---first, so that they end up steady.
---@param reels atlasrun.Reel[] of the overlays
---@param pins atlasrun.Pin[] ranked
---@param corners atlasrun.Corners
---@return atlasrun.Frame[][] # each group with its leader first
local function group_by_drawing(reels, pins, corners)
  local overlays = {}
  for index, pin in ipairs(pins) do
    overlays[index] = pin.overlay
  end
  local drawings = groups.new(overlays)
  follow(drift.neighbours(reels), drawings, corners)
  for index, pin in ipairs(pins) do
    local list = {}
    for at = index + 1, #pins do
      local other = pins[at]
      local open = drift.may_be_one(pin.ink, other.ink) and not drawings:together(pin.overlay, other.overlay)
      list[#list + 1] = open and { first = pin.overlay, second = other.overlay } or nil
    end
    follow(list, drawings, corners)
  end
  return drawings:list()
end

---Told from ink to ink, which is corner to corner for cropped files, and stays true however cells are padded.
---@param pin atlasrun.Pin
---@param leader atlasrun.Pin
---@return string
local function describe(pin, leader)
  local x, y = pin.overlay.image:ink_box()
  local body_x, body_y = leader.body.image:ink_box()
  if not x then
    return ("pin %s: it is empty"):format(pin.overlay.name)
  end
  local reason = pin ~= leader and "one drawing with " .. leader.overlay.name .. ", which it follows"
    or pin.matched and ("%d pixels match"):format(pin.score)
    or ("no match (%d pixels at best), so centred over the topmost inked row"):format(pin.score)
  return ("pin %s at (%d, %d) from %s: %s"):format(
    pin.overlay.name,
    x - body_x,
    y - body_y,
    leader.body.name,
    reason
  )
end

---The overlays and bodies, with the other frames of their clips, which would otherwise be left on another cell.
---@param job atlasrun.Job
---@param overlays atlasrun.Frame[]
---@param bodies atlasrun.Frame[]
---@return atlasrun.Frame[] # a body first, as its pivot is the one to keep
local function cell_mates(job, overlays, bodies)
  local together, mates = groups.new(job.frames), { bodies[1] }
  for _, reel in ipairs(drift.reels(job)) do
    together:join_all(reel.frames)
  end
  for _, frame in ipairs(job.frames) do
    together:join(frame, marks.body(frame))
  end
  together:join_all(overlays)
  together:join_all(bodies)
  together:join(overlays[1], bodies[1])
  for _, frame in ipairs(job.frames) do
    mates[#mates + 1] = frame ~= bodies[1] and together:together(frame, bodies[1]) and frame or nil
  end
  return mates
end

---@type atlasrun.StageDeclaration
return {
  name = "pin",
  summary = "place a flash, glow or shadow on the body that it belongs to",
  phase = "pixels",
  options = {
    { name = "overlay", type = "glob", required = true, help = "the frames to place" },
    {
      name = "body",
      type = "glob",
      required = true,
      help = "the frames that they may belong to; an overlay is never a body",
    },
    {
      name = "matches",
      type = "integer",
      default = 24,
      min = 1,
      help = "how many opaque pixels must land on their own colour to pin a frame",
    },
    {
      name = "tolerance",
      type = "integer",
      default = 8,
      min = 0,
      max = 255,
      help = "how far red, green and blue may each differ in a match",
    },
    {
      name = "window",
      type = "integer",
      min = 0,
      max = 65536,
      help = "how far from its present place to look for a match, along each axis; anywhere by default",
    },
  },
  run = function(job, options)
    local reels, corners = drift.reels(job, options.overlay), anchor.corners(job.frames)
    local overlays, bodies = choose(job, options)
    local pins, pin_of, leader_of = match(overlays, bodies, corners, options), {}, {}
    for _, pin in ipairs(pins) do
      local body = corners[pin.body]
      pin_of[pin.overlay], corners[pin.overlay] = pin, { x = body.x + pin.x, y = body.y + pin.y }
    end
    for _, frames in ipairs(group_by_drawing(reels, ranked(pins), corners)) do
      for _, frame in ipairs(frames) do
        leader_of[frame] = pin_of[frames[1]]
      end
    end
    anchor.unite(cell_mates(job, overlays, bodies), corners)
    job:count("matched", 0)
    for _, pin in ipairs(pins) do
      local leader = leader_of[pin.overlay]
      marks.pin(pin.overlay, leader.body)
      job:note(describe(pin, leader))
      job:count(pin ~= leader and "following" or pin.matched and "matched" or "centred")
    end
  end,
}
