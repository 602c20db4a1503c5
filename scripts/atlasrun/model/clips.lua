-- A job's clips, which scripts may have edited freely, in one checked form.
local errors = require "atlasrun.util.errors"
local frames = require "atlasrun.model.frame"
local natural = require "atlasrun.util.natural"
local options = require "atlasrun.options"

---@class atlasrun.ListedClip
---@field name string
---@field frames integer[] indices into job.frames
---@field durations number[]
---@field loop boolean

local clips = {}

---@param job atlasrun.Job
---@param name string
---@param index_of table<atlasrun.Frame|integer, integer>
---@return atlasrun.ListedClip
local function resolve(job, name, index_of)
  local clip = job.clips[name]
  if type(clip) ~= "table" or type(clip.frames) ~= "table" or type(clip.durations or {}) ~= "table" then
    errors.raise(
      "clip '%s' must be { frames = {...}, durations = {...}, loop = true }; correct the stage that set it",
      name
    )
  end
  local listed = { name = name, frames = {}, durations = {}, loop = clip.loop ~= false }
  local duration = require("atlasrun.model.job").DEFAULT_DURATION
  for at, entry in ipairs(clip.frames) do
    duration = (clip.durations or {})[at] or duration
    if type(duration) ~= "number" or not (duration >= 0 and duration < 1e12) then
      errors.raise(
        "duration %d of clip '%s' must be a number of milliseconds, not %s",
        at,
        name,
        options.show(duration)
      )
    elseif index_of[entry] then
      table.insert(listed.frames, index_of[entry])
      table.insert(listed.durations, duration)
    elseif type(entry) ~= "table" then -- a table is a frame that has left the job
      errors.raise(
        "entry %d of clip '%s' must be one of job.frames, or its index, not %s",
        at,
        name,
        options.show(entry)
      )
    end
  end
  return listed
end

---The clips that have frames, in natural order of their names.
---@param job atlasrun.Job
---@return atlasrun.ListedClip[]
function clips.list(job)
  if type(job.clips) ~= "table" then
    errors.raise(
      "job.clips must be a table of clips by name, not %s; correct the stage that set it",
      options.show(job.clips)
    )
  end
  local index_of, names, list = {}, {}, {}
  for index, frame in ipairs(job.frames) do
    index_of[frame], index_of[index] = index, index
  end
  for name in pairs(job.clips) do
    frames.check_name("clip", name)
    names[#names + 1] = name
  end
  for _, name in ipairs(natural.sort(names)) do
    local clip = resolve(job, name, index_of)
    if clip.frames[1] then
      table.insert(list, clip)
    end
  end
  return list
end

return clips
