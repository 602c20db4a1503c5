local anchor = require "atlasrun.stages.onion.anchor"
local camera = require "atlasrun.stages.figure.camera"
local drift = require "atlasrun.stages.onion.drift"
local feet = require "atlasrun.stages.figure.feet"
local groups = require "atlasrun.stages.onion.groups"
local keyframes = require "atlasrun.stages.onion.keyframes"
local marks = require "atlasrun.stages.onion.marks"

---@alias atlasrun.Bodies table<atlasrun.Frame, atlasrun.Frame> the body of each pinned frame

---Registers the pairs that are one drawing and not yet tied to each other. Where pairs form a ring, its shifts
---need not add up to nothing, so the last is left as it falls: a loop's seam, if there is one.
---@param job atlasrun.Job
---@param list atlasrun.Pair[]
---@param tied atlasrun.Groups
---@param corners atlasrun.Corners
---@param registered table<atlasrun.Pair, true>
---@return boolean # whether any was
local function register(job, list, tied, corners, registered)
  local any = false
  for _, seams in ipairs { false, true } do
    for _, pair in ipairs(list) do
      local wanted = (pair.seam or false) == seams and pair.verdict == "one drawing"
      if wanted and not tied:together(pair.first, pair.second) then
        tied:register(pair, corners)
        any, registered[pair] = true, true
        if drift.drifts(pair) then
          job:note("align " .. drift.describe(pair, "taken out"))
        end
      end
    end
  end
  return any
end

---Takes out what the rounding of the shifts has added up to, in each run of registered neighbours.
---@param list atlasrun.Pair[]
---@param registered table<atlasrun.Pair, true>
---@param bodies atlasrun.Bodies
---@param corners atlasrun.Corners
local function follow_keyframes(list, registered, bodies, corners)
  local chain, moves, none = {}, {}, { x = 0, y = 0 }
  for index, pair in ipairs(list) do
    local following = list[index + 1]
    chain[#chain + 1] = registered[pair] and not pair.seam and not bodies[pair.second] and pair or nil
    if not (following and following.first == pair.second and chain[#chain] == pair) then
      for frame, move in pairs(chain[2] and keyframes.corrections(chain, corners, pair.window) or {}) do
        moves[frame] = moves[frame] or move
      end
      chain = {}
    end
  end
  for frame, corner in pairs(corners) do
    local move = moves[bodies[frame] or frame] or none
    corners[frame] = { x = corner.x + move.x, y = corner.y + move.y }
  end
  for pair in pairs(registered) do
    local before, after = moves[pair.first] or none, moves[pair.second] or none
    marks.follow(pair, { x = before.x - after.x, y = before.y - after.y })
  end
end

---@param job atlasrun.Job
---@param reels atlasrun.Reel[]
---@param window integer?
---@param bodies atlasrun.Bodies
---@param corners atlasrun.Corners
local function take_out_drift(job, reels, window, bodies, corners)
  local list, tied, registered = drift.neighbours(reels), groups.new(job.frames), {}
  for _, frame in ipairs(job.frames) do
    tied:join(frame, bodies[frame])
  end
  for _, pair in ipairs(list) do
    pair.window = window
  end
  repeat -- a frame that moves takes its window along, and may then reach its other neighbour
    drift.measure(list, corners)
  until not register(job, list, tied, corners, registered) or not window
  for _, pair in ipairs(list) do
    if pair.verdict == "in doubt" then
      job:note("align " .. drift.describe(pair, "left alone"))
    elseif window and registered[pair] and drift.drifts(pair) then
      job:warn(
        ("align: %s still drifts from %s, as its best place lies beyond `window` = %d; widen that, or leave it out"):format(
          pair.second.name,
          pair.first.name,
          window
        )
      )
    end
  end
  follow_keyframes(list, registered, bodies, corners)
  drift.warn_if_none(job, list, "align")
  drift.warn_of_unrelated(job, list)
end

---@param job atlasrun.Job
---@param frames atlasrun.Frame[]
---@return table<atlasrun.Frame, atlasrun.Point> points the point of each cell that goes on the anchor
---@return atlasrun.Frame[][] takes for each size of cell, a frame of each clip that has it throughout; and the poses of each sheet
local function ground_points(job, frames)
  local points, by_size, by_sheet, takes = {}, {}, {}, {}
  for _, clip in ipairs(job:group_by_clip(frames)) do
    for frame, point in pairs(camera.ground(clip) or feet.apart(clip)) do
      points[frame] = point
    end
    if clip[1].clip and feet.have_one_cell(clip) then
      local size = tostring(clip[1].image)
      by_size[size] = by_size[size] or {}
      takes[#takes + 1] = not by_size[size][1] and by_size[size] or nil
      table.insert(by_size[size], clip[1])
    end
  end
  for _, frame in ipairs(frames) do
    local sheet = frame.pose_of
    if sheet then
      by_sheet[sheet] = by_sheet[sheet] or {}
      takes[#takes + 1] = not by_sheet[sheet][1] and by_sheet[sheet] or nil
      table.insert(by_sheet[sheet], frame)
    end
  end
  return points, takes
end

---Stands the chosen frames on the anchor. One that is pinned goes wherever its body does.
---@param job atlasrun.Job
---@param chosen table<atlasrun.Frame, true>
---@param bodies atlasrun.Bodies
---@param corners atlasrun.Corners
---@return atlasrun.Frame[][] # frames whose clips keep one cell, so that a later `scale` gives them one size
local function stand(job, chosen, bodies, corners)
  local tied, standing = groups.new(job.frames), {}
  for _, frame in ipairs(job.frames) do
    tied:join(frame, bodies[frame])
    standing[#standing + 1] = chosen[frame] and not bodies[frame] and frame or nil
  end
  local points, takes = ground_points(job, standing)
  for _, frame in ipairs(standing) do
    local foot = points[frame]
    if foot then
      local x, y = -foot.x - corners[frame].x, -foot.y - corners[frame].y
      for _, member in ipairs(tied:members(frame)) do
        corners[member] = { x = corners[member].x + x, y = corners[member].y + y }
      end
    end
  end
  return takes
end

---The frames that go on one cell: those of a clip, of clips that share a frame, and what is pinned to them.
---@param job atlasrun.Job
---@param reels atlasrun.Reel[]
---@param chosen table<atlasrun.Frame, true>
---@param bodies atlasrun.Bodies
---@param takes atlasrun.Frame[][] further frames that go together
---@return atlasrun.Frame[][]
local function cells_of(job, reels, chosen, bodies, takes)
  local together, cells = groups.new(job.frames), {}
  for _, reel in ipairs(reels) do
    together:join_all(reel.frames)
  end
  for _, frames in ipairs(takes) do
    together:join_all(frames)
  end
  for _, frame in ipairs(job.frames) do
    together:join(frame, bodies[frame])
  end
  for _, frames in ipairs(together:list()) do
    local wanted = false
    for _, frame in ipairs(frames) do
      wanted = wanted or chosen[frame]
    end
    cells[#cells + 1] = wanted and frames or nil
  end
  return cells
end

---@param job atlasrun.Job
---@param only string|string[]|nil
---@return table<atlasrun.Frame, true> chosen, atlasrun.Bodies bodies
local function survey(job, only)
  local chosen, bodies = {}, {}
  for _, frame in ipairs(job:find_frames(only, "only")) do
    chosen[frame] = not frame.data or nil
  end
  for _, frame in ipairs(job:find_frames()) do
    local body = marks.body(frame)
    bodies[frame] = body and job:frame(body.name) == body and body or nil
  end
  return chosen, bodies
end

---@type atlasrun.StageDeclaration
return {
  name = "align",
  summary = "put each clip's frames on one cell and one anchor",
  phase = "pixels",
  options = {
    {
      name = "place",
      choices = { "screen", "world" },
      default = "screen",
      position = 1,
      help = '"screen" takes the drift out of one drawing\'s frames; "world" stands the figure on the pivot',
    },
    {
      name = "window",
      type = "integer",
      min = 0,
      max = 65536,
      help = "the largest drift to look for, along each axis; any by default",
    },
    { name = "only", type = "glob", help = "align only the frames whose names match" },
  },
  run = function(job, options)
    local reels, in_world = drift.reels(job, options.only), options.place == "world"
    local corners, chosen, bodies = anchor.corners(job.frames), survey(job, options.only)
    local takes = in_world and stand(job, chosen, bodies, corners) or {}
    if not in_world then
      take_out_drift(job, reels, options.window, bodies, corners)
    end
    job:count("frames moved", 0)
    for _, frames in ipairs(cells_of(job, reels, chosen, bodies, takes)) do
      for _, frame in ipairs(frames) do
        local before = anchor.corner(frame)
        job:count("frames moved", (before.x ~= corners[frame].x or before.y ~= corners[frame].y) and 1 or 0)
      end
      anchor.unite(frames, corners, in_world)
      for _, frame in ipairs(frames) do
        if chosen[frame] then
          marks.align(frame, options.window, in_world)
        end
      end
      job:count "cells"
    end
  end,
}
