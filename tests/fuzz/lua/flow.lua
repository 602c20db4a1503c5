-- Streaming changes nothing: sources and stages that look across frames give the same frames and clips as they do one
-- step at a time.
local atlas = require "atlasrun"

local CLIPS = { "a", "b", "c" }

local barrier = atlas.stage { name = "barrier", run = function() end }

local function shade(frame)
  return frame and frame.image:get(0, 0) or 7
end

local function mix(frame, amount)
  frame.image:fill((31 * shade(frame) + amount) % 251, 0, 0, 255)
end

local function source(chance, id)
  local specs, claimed, lasts = {}, {}, {}
  for index = 1, chance:int(1, 7) do
    local clip = CLIPS[chance:int(1, 4)]
    specs[index] =
      { name = ("%s/%d.%d"):format(clip or "none", id, index), clip = clip, side = chance:pick { 4, 4, 8 } }
    claimed[#claimed + 1], lasts[clip or "none"] = clip, specs[index]
  end
  for _, clip in ipairs(CLIPS) do
    (lasts[clip] or {}).last = chance:one_in(2)
  end
  local size = chance:int(1, 4)
  return atlas.stage {
    name = "source",
    adds_to = chance:one_in(2) and function()
      return claimed
    end or nil,
    source = function(_, _, stream)
      local batch = {}
      for index, spec in ipairs(specs) do
        local image = atlas.image(spec.side, spec.side):fill(10 * id + index, 0, 0, 255)
        table.insert(batch, { name = spec.name, clip = spec.clip, last = spec.last, image = image })
        if #batch == size or index == #specs then
          stream:add(batch)
          batch = {}
        end
      end
    end,
  } {}
end

-- Each gives a stage's declaration.
local KINDS = {}

function KINDS.window(chance)
  local reach = chance:int(0, 3)
  local function frame(one, _, _, near)
    for offset = -reach, reach do
      mix(one, shade(near[offset]))
    end
  end
  return { window = reach, frame = frame }
end

function KINDS.clip()
  local function clip(frames)
    for index, frame in ipairs(frames) do
      mix(frame, index + shade(frames[#frames]))
    end
  end
  return { clip = clip }
end

function KINDS.shorten()
  local function clip(frames, _, job)
    job:remove_frame(frames[#frames])
  end
  return { clip = clip }
end

function KINDS.thin()
  local function frame(one, _, job)
    if shade(one) % 3 == 0 then
      job:remove_frame(one)
    end
  end
  return { frame = frame }
end

function KINDS.grow()
  local function frame(one)
    one:pad(0, 0, 0, shade(one) % 3)
  end
  return { frame = frame }
end

function KINDS.mirror(_, id)
  local function frame(one, _, job)
    job:add_frame { from = one, name = one.name .. "m" .. id, clip = one.clip and one.clip .. "m" .. id }
  end
  return { frame = frame }
end

function KINDS.reverse()
  local function clip(frames, _, job, name)
    local backwards = {}
    for index, frame in ipairs(name and job:clip(name).frames or frames) do
      table.insert(backwards, 1, frame)
      mix(frame, index)
    end
    if name then
      job:set_clip(name, { frames = backwards })
    end
  end
  return { clip = clip }
end

local function any_step(case, id)
  local chance = case.chance
  local kind =
    chance:pick { "source", "source", "scale", "window", "window", table.unpack(atlas.text.keys(KINDS)) }
  -- Frames that `only` leaves out go on ahead, so a step that reorders a clip must take all of it.
  local only = chance:one_in(4) and chance:pick { "a/*", "b/*", kind ~= "reverse" and "*[135]" or nil } or nil
  case:say(kind, only)
  if kind == "source" then
    return source(chance, id)
  elseif kind == "scale" then
    return atlas.scale { height = 6, filter = "nearest", only = only }
  end
  local declared = KINDS[kind](chance, id)
  declared.name = kind
  return atlas.stage(declared) { only = only }
end

-- A frame that a stage adds goes to the end of the job as it then is, so the frames' order is not compared.
local function outcome(steps)
  local job, lines = atlas.pipeline "flow" { write = false, steps }, {}
  for index, frame in ipairs(job.frames) do
    lines[index] = ("%s %s %d"):format(frame.name, frame.image, shade(frame))
  end
  table.sort(lines)
  for _, name in ipairs(job:clip_names()) do
    for _, frame in ipairs(job:clip(name).frames) do
      table.insert(lines, name .. ": " .. frame.name)
    end
  end
  return table.concat(lines, "\n")
end

return function(case)
  local streamed, apart = {}, {}
  for id = 1, case.chance:int(2, 6) do
    streamed[id] = id == 1 and source(case.chance, id) or any_step(case, id)
    apart[id] = { streamed[id], barrier {} }
  end
  local _, wanted = case:try(outcome, apart)
  local _, got = case:try(outcome, streamed)
  case:expect(
    got == wanted,
    "streaming changes the result",
    ("streaming gives\n%s\nand not\n%s"):format(got, wanted)
  )
end
