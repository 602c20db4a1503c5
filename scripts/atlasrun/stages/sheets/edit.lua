-- Changes to many frames of a job at once, with its clips kept in step.
local atlas = require "atlasrun.api"

local edit = {}

---Replaces frames in some clips, each by a list that may be empty. A clip left empty goes.
---@param job atlasrun.Job
---@param names string[]
---@param replacements table<atlasrun.Frame, atlasrun.Frame[]>
function edit.replace_in_clips(job, names, replacements)
  for _, name in ipairs(names) do
    local old = assert(job:clip(name))
    local clip = { frames = {}, durations = {}, loop = old.loop }
    local places = {}
    for at, replaced in ipairs(old.frames) do
      places[at] = (replacements[replaced] or old.frames)[1] and #clip.frames + 1
      for _, frame in ipairs(replacements[replaced] or { replaced }) do
        clip.frames[#clip.frames + 1], clip.durations[#clip.frames + 1] = frame, old.durations[at]
      end
    end
    clip.events = atlas.moved_events(old.events, #old.frames, places)
    job:set_clip(name, clip)
  end
end

return edit
