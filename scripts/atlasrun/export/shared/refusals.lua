-- What an engine would draw wrongly. The plan shows most of it before a frame is read; the map shows the rest,
-- since a script may dice and pack by itself.
local atlas = require "atlasrun.api"

local refusals = {}

-- The turn that draws a piece upright, by the way that it was rotated to store it.
local UPRIGHT = { cw = 6, ccw = 5 }
local WAYS = { cw = "clockwise", ccw = "counter-clockwise" }
local PLAYERS = 'or export a player instead: "canvas", "mesh", "love", "godot4" or "c"'

---@param exporter atlasrun.Exporter
---@param evidence string
---@return string
local function diced(exporter, evidence)
  return ("%s draws each frame as one piece, but %s; leave the dice step out, %s"):format(
    exporter.name,
    evidence,
    PLAYERS
  )
end

---@param exporter atlasrun.Exporter
---@param evidence string
---@return string
local function mirrored(exporter, evidence)
  return ("%s cannot draw a mirrored piece, but %s; leave `flips` out of dedupe, %s"):format(
    exporter.name,
    evidence,
    PLAYERS
  )
end

---@param exporter atlasrun.Exporter
---@param subject string
---@param way "cw"|"ccw"
---@return string
local function rotated(exporter, subject, way)
  local evidence = subject .. " " .. WAYS[way]
  if not exporter.rotate then
    return ("%s cannot draw a rotated piece, but %s; leave `rotate` out of pack"):format(
      exporter.name,
      evidence
    )
  end
  return ('%s expects pieces to be rotated %s, but %s; write pack { rotate = "%s" }, or leave `rotate` out'):format(
    exporter.name,
    WAYS[exporter.rotate],
    evidence,
    exporter.rotate
  )
end

---@param exporter atlasrun.Exporter
---@param kind "pipeline"|"frame"|"clip"
---@param name string
---@return string?
local function misnamed(exporter, kind, name)
  local reason = exporter.check_name and exporter.check_name(kind, name)
  return reason
    and ("%s cannot hold the %s name %s: %s; rename the %s"):format(
      exporter.name,
      kind,
      atlas.json.string(name),
      reason,
      kind
    )
end

---@param plan atlasrun.Plan
---@param stage function a built-in one
---@return table? # nil too for a script's stand-in, whose options mean what it likes
local function options_of(plan, stage)
  return (plan:find(stage) or {}).options
end

---@param exporter atlasrun.Exporter
---@param plan atlasrun.Plan
---@return string?
function refusals.of_plan(exporter, plan)
  local dice, dedupe, pack =
    options_of(plan, atlas.dice), options_of(plan, atlas.dedupe), options_of(plan, atlas.pack)
  if exporter.whole_frames then
    if dice and dice.draws ~= 1 then
      return diced(exporter, "dice cuts frames into several")
    elseif dedupe and dedupe.flips then
      return mirrored(exporter, "dedupe stores mirror images once")
    elseif pack and WAYS[pack.rotate] and pack.rotate ~= exporter.rotate then
      return rotated(exporter, "pack rotates them", pack.rotate)
    end
  end
  return misnamed(exporter, "pipeline", plan.job.name)
end

---@param exporter atlasrun.Exporter
---@param frame { name: string, draws: integer[][] }
---@return string?
local function misdrawn(exporter, frame)
  local turn = frame.draws[1] and frame.draws[1][4] or 0
  if not frame.draws[2] and (turn == 0 or turn == UPRIGHT[exporter.rotate]) then
    return nil
  end
  local subject = "frame " .. atlas.json.string(frame.name)
  if frame.draws[2] then
    return diced(exporter, ("%s has %d"):format(subject, #frame.draws))
  elseif turn == UPRIGHT.cw or turn == UPRIGHT.ccw then
    return rotated(exporter, subject .. " is rotated", turn == UPRIGHT.cw and "cw" or "ccw")
  end
  return mirrored(exporter, subject .. " is drawn from one")
end

---@param exporter atlasrun.Exporter
---@param pipeline string
---@param map atlasrun.Map
---@return string?
function refusals.of_map(exporter, pipeline, map)
  local problem = misnamed(exporter, "pipeline", pipeline)
  for _, frame in ipairs(map.frames) do
    problem = problem
      or exporter.whole_frames and misdrawn(exporter, frame)
      or misnamed(exporter, "frame", frame.name)
  end
  for _, name in ipairs(atlas.text.keys(map.clips)) do
    problem = problem or misnamed(exporter, "clip", name)
  end
  return problem
end

return refusals
