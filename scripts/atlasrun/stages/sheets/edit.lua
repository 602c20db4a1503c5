-- Changes to many frames of a job at once, with its clips kept in step.
local clips = require "atlasrun.model.clips"
local errors = require "atlasrun.util.errors"
local native_job = require "atlasrun.native.job"
local states = require "atlasrun.model.state"

local edit = {}

---Makes every clip a list of frames with a duration for each, as an index would go stale.
---@param job atlasrun.Job
---@return string[] # the clips' names, in natural order
function edit.settle_clips(job)
  native_job.check_frames(job.frames)
  local names, settled = {}, {}
  for at, listed in ipairs(clips.list(job)) do
    local clip, frames = job.clips[listed.name], {}
    for position, index in ipairs(listed.frames) do
      frames[position] = job.frames[index]
    end
    clip.frames, clip.durations, clip.loop = frames, listed.durations, listed.loop
    names[at], settled[listed.name] = listed.name, clip
  end
  job.clips = settled
  return names
end

---Replaces frames in every settled clip, each by a list that may be empty. A clip left empty goes.
---@param job atlasrun.Job
---@param replacements table<atlasrun.Frame, atlasrun.Frame[]>
function edit.replace_in_clips(job, replacements)
  for name, clip in pairs(job.clips) do
    local frames, durations = {}, {}
    for at, old in ipairs(clip.frames) do
      for _, frame in ipairs(replacements[old] or { old }) do
        frames[#frames + 1], durations[#durations + 1] = frame, clip.durations[at]
      end
    end
    clip.frames, clip.durations = frames, durations
    job.clips[name] = frames[1] and clip or nil
  end
end

---Makes a list the job's frames, and lets go of those that are not in it.
---@param job atlasrun.Job
---@param frames atlasrun.Frame[]
function edit.set_frames(job, frames)
  local state = states[job]
  if state.reference then
    errors.raise "it comes too late: frames are fixed from the first layout step on; move it before that"
  end
  job.frames, state.names = frames, {}
  for _, frame in ipairs(frames) do
    state.names[frame.name] = frame
  end
end

return edit
