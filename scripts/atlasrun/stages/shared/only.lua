-- `only` for trim and dice, whose native stages take the whole job but pass over a frame that is `alone`.
local glob = require "atlasrun.util.glob"

local only = {}

---Runs the work with the frames that the pattern does not match set aside.
---@param job atlasrun.Job
---@param name string the stage's
---@param pattern string|string[]|nil
---@param work fun(): atlasrun.NativeResults
---@return atlasrun.NativeResults
function only.run(job, name, pattern, work)
  if not pattern then
    return work()
  end
  local selects, aside, matched = glob.matcher(pattern), {}, false
  for _, frame in ipairs(job.frames) do
    if selects(frame.name) then
      matched = true
    elseif not frame.alone then
      frame.alone = true
      table.insert(aside, frame)
    end
  end
  local done, outcome = pcall(work)
  for _, frame in ipairs(aside) do
    frame.alone = nil
  end
  if not matched then
    job:warn(name .. ": no frame's name matches `only`, so the step did nothing")
  end
  return done and outcome or error(outcome, 0)
end

return only
