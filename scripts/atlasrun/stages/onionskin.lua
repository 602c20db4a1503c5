local anchor = require "atlasrun.stages.onion.anchor"
local atlas = require "atlasrun.api"
local drift = require "atlasrun.stages.onion.drift"
local groups = require "atlasrun.stages.onion.groups"
local marks = require "atlasrun.stages.onion.marks"
local picture = require "atlasrun.stages.onion.picture"

local OFF, MOST_LISTED = "off its anchor", 20

---Why a pair that is one drawing is at rest by itself, if it is.
---@param pair atlasrun.Pair
---@param place string?
---@return string?
local function rest_of(pair, place)
  local a, b = pair.first, pair.second
  if not drift.drifts(pair) then
    return pair.verdict == "one drawing" and "steady" or nil
  elseif marks.follows_key(pair) then
    return "follows an earlier frame that it matches better"
  end
  local in_world = place == "world" or not place and marks.of(a).standing and marks.of(b).standing
  return in_world and marks.stand_together(a, b) and "sways on its baseline" or nil
end

---A pair that drifts is excused if moving it would disturb a pair at rest, or take a flash off its body.
---@param job atlasrun.Job
---@param list atlasrun.Pair[]
---@param place string?
---@return table<atlasrun.Pair, string> # for each pair that is one drawing
local function outcomes_of(job, list, place)
  local held, outcomes = groups.new(job.frames), {}
  for _, frame in ipairs(job.frames) do
    held:join(frame, marks.body(frame))
  end
  for _, pair in ipairs(list) do
    outcomes[pair] = rest_of(pair, place)
    held:join(pair.first, outcomes[pair] and pair.second)
  end
  for _, pair in ipairs(list) do
    if drift.drifts(pair) and not outcomes[pair] then
      outcomes[pair] = held:together(pair.first, pair.second) and "held by a pin or by its other neighbours"
        or OFF
    end
  end
  return outcomes
end

---@param job atlasrun.Job
---@param reel atlasrun.Reel
---@param zoom integer
---@return string name, atlasrun.Image picture
local function picture_of(job, reel, zoom)
  local image, step = picture.draw(reel.frames, zoom)
  if step > 1 then
    job:note(("onionskin %s: the strip has room for one frame in %d"):format(reel.name, step))
  end
  return ("%s.%s.png"):format(job.name, (reel.name:gsub("/", "-"))), image
end

---@param job atlasrun.Job
---@param reels atlasrun.Reel[]
---@param adrift atlasrun.Pair[]
---@param zoom integer
local function fail(job, reels, adrift, zoom)
  local lines, failed = {}, {}
  for index, pair in ipairs(adrift) do
    lines[index], failed[pair.clip] = index <= MOST_LISTED and "  " .. drift.describe(pair, OFF) or nil, true
  end
  lines[#lines + 1] = #adrift > MOST_LISTED and ("  and %d more"):format(#adrift - MOST_LISTED) or nil
  local pictures = {}
  for _, reel in ipairs(reels) do
    if failed[reel.name] then
      local name, image = picture_of(job, reel, zoom)
      pictures[name] = image
    end
  end
  local subject = #adrift == 1 and "pair of frames drifts" or "pairs of frames drift"
  local text = "%d %s; put atlas.align {} before this step, or correct the pivots\n%s"
  atlas.fail_check(text:format(#adrift, subject, table.concat(lines, "\n")), pictures)
end

---@type atlasrun.StageDeclaration
return {
  name = "onionskin",
  summary = "add a picture of each clip's silhouettes laid over each other, and print the drift between frames",
  phase = "anywhere",
  options = {
    {
      name = "steady",
      type = "boolean",
      default = false,
      help = "fail the run if a frame is one drawing with its neighbour but off its anchor",
    },
    {
      name = "window",
      type = "integer",
      min = 0,
      max = 65536,
      help = "the largest shift to try, along each axis; by default that of `align`, or else any",
    },
    {
      name = "place",
      choices = { "screen", "world" },
      help = 'with "world", frames that stand on one spot may sway; by default as `align` placed them',
    },
    { name = "folder", type = "string", default = "onionskin", help = "for the pictures, below `out`" },
    {
      name = "zoom",
      type = "integer",
      default = 1,
      min = 1,
      max = 16,
      help = "enlarges the silhouettes; the strip stays 1:1",
    },
    { name = "only", type = "glob", help = "look only at the frames whose names match" },
  },
  check = function(options)
    local problem = atlas.path.unfit_below(atlas.path.join(options.folder, "clip.png"))
    return problem and ("'%s' is not a folder below `out`: %s"):format(options.folder, problem)
  end,
  plan = function(options, plan, use)
    for index = 1, plan.job.write and not options.only and use.index - 1 or 0 do
      local other = plan.steps[index]
      if other.stage == use.stage and other.options.folder == options.folder and not other.options.only then
        return ('the step at %s writes the same pictures; give one another folder, as in { folder = "before" }'):format(
          other.where
        )
      end
    end
  end,
  run = function(job, options)
    local reels, corners =
      drift.reels(job, options.only), anchor.corners(job:find_frames(options.only, "only"))
    local list, adrift = drift.neighbours(reels), {}
    for _, pair in ipairs(list) do
      pair.window = options.window or marks.of(pair.second).window
    end
    drift.measure(list, corners)
    drift.warn_if_none(job, list, "onionskin")
    drift.warn_of_unrelated(job, list)
    local outcomes = outcomes_of(job, list, options.place)
    for _, pair in ipairs(list) do
      adrift[#adrift + 1] = outcomes[pair] == OFF and pair or nil
      job:note("onionskin " .. drift.describe(pair, outcomes[pair]))
    end
    if options.steady and adrift[1] then
      fail(job, reels, adrift, options.zoom)
    end
    for _, reel in ipairs(reels) do
      local name, image = picture_of(job, reel, options.zoom)
      job:add_file(atlas.path.join(options.folder, name), image:encode("png", nil, 1))
    end
    job:count("pairs", #list)
    job:count("adrift", #adrift)
    job:count("pictures", #reels)
  end,
}
