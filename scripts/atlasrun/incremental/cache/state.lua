-- A job's content as one value, for a snapshot, and the way back. Frames, images and a script's own tables are
-- restored in place, so whoever holds one sees what the step would have done to it.
local frames = require "atlasrun.model.frame"
local images = require "atlasrun.model.images"
local jobs = require "atlasrun.model.job"

local state = {}

local SETTINGS = { name = true, out = true, write = true, constraints = true }

---@param parts atlasrun.JobParts
---@return table
function state.of(parts)
  jobs.check(parts)
  local fields, homes = {}, {}
  for key, value in pairs(parts.fields) do
    if not SETTINGS[key] then
      fields[key] = value
    end
  end
  for index, frame in ipairs(parts.roster.list) do
    homes[index] = parts.clips:home(frame)
  end
  return {
    frames = parts.roster.list,
    clips = parts.clips.named,
    homes = homes,
    fields = fields,
    files = parts.files,
    done = parts.done,
    reference = parts.reference,
  }
end

---@param parts atlasrun.JobParts
---@param content table
function state.put(parts, content)
  for key in pairs(parts.fields) do
    if not SETTINGS[key] then
      parts.fields[key] = nil
    end
  end
  for key, value in pairs(content.fields) do
    parts.fields[key] = value
  end
  parts.roster.list, parts.clips.named, parts.reference = content.frames, content.clips, content.reference
  local homes = {}
  for index, frame in ipairs(content.frames) do
    homes[frame] = content.homes[index]
    images.give(frames.fields(frame), frames.fields(frame).image)
  end
  parts.clips:rehome(homes)
  jobs.check(parts, true)
end

return state
