-- A job's methods for its frames and clips. Each costs only as much as what it touches, whereas reaching for
-- job.frames or job.clips has the whole job checked again.
local additions = require "atlasrun.model.additions"
local jobs = require "atlasrun.model.job"
local names = require "atlasrun.model.names"
local options = require "atlasrun.options"
local text = require "atlasrun.native.text"

---@class atlasrun.Job
local Job = jobs.methods

---@param spec atlasrun.FrameSpec
---@return atlasrun.Frame
function Job:add_frame(spec)
  return additions.add(jobs.parts(self, "add_frame"), spec)
end

---Takes a frame out of the job and out of every clip.
---@param which integer|atlasrun.Frame
---@return atlasrun.Frame
function Job:remove_frame(which)
  local parts = jobs.parts(self, "remove_frame")
  additions.check_unfixed(parts, "job:remove_frame")
  local index = type(which) == "table" and parts.roster:index_of(which) or which
  return additions.remove(parts, options.integer("job:remove_frame", "index", index, 1, #parts.roster.list))
end

---@param key string|integer a name, or a number: 1 is the first frame, and -1 the last
---@return atlasrun.Frame?
function Job:frame(key)
  local roster = jobs.parts(self, "frame").roster
  if type(key) == "string" then
    return roster:frame_named(text.composed(key))
  end
  roster:refresh()
  key = options.convert("job:frame", { name = "key", type = "integer" }, key)
  return roster.list[key < 0 and #roster.list + 1 + key or key]
end

---The frames whose names match, in the job's order.
---@param patterns string|string[]|nil nil for all
---@param option string? the option that the patterns came from, to warn of any that matches nothing
---@return atlasrun.Frame[]
function Job:find_frames(patterns, option)
  local parts = jobs.parts(self, "find_frames")
  local found, idle = parts.roster:find(
    patterns and options.convert("job:find_frames", { name = "patterns", type = "glob" }, patterns)
  )
  parts.log:warn_of_idle(tostring(option), option and idle or {})
  return found
end

---@param frame atlasrun.Frame? only the clips that it is in, starting with the one that it came with
---@return string[] # or else all, in natural order
function Job:clip_names(frame)
  local clips, list = jobs.parts(self, "clip_names").clips, {}
  if frame then
    return clips:of(frame)
  end
  for _, name in ipairs(clips:names()) do
    list[#list + 1] = clips:get(name) and name
  end
  return list
end

---@param name string
---@return { frames: atlasrun.Frame[], durations: number[], loop: boolean, events: atlasrun.Events? }? # a copy, with a duration for each frame
function Job:clip(name)
  return jobs.parts(self, "clip").clips:get(names.checked("clip", name))
end

---Makes, replaces or removes a clip.
---@param name string
---@param clip atlasrun.Clip?
function Job:set_clip(name, clip)
  jobs.parts(self, "set_clip").clips:set(names.checked("clip", name), clip)
end

---Sorts frames by clip. Clips that share a frame count as one, as that frame cannot be treated in two ways.
---@param frames atlasrun.Frame[]
---@return atlasrun.Frame[][] # in the order of their first frames; a frame in no clip is alone
function Job:group_by_clip(frames)
  local clips, joined, groups, group_of = jobs.parts(self, "group_by_clip").clips, {}, {}, {}
  local function root(name)
    while joined[name] do
      joined[name] = joined[joined[name]] or joined[name]
      name = joined[name]
    end
    return name
  end
  for _, frame in ipairs(options.convert("job:group_by_clip", { name = "frames", type = "table" }, frames)) do
    local all = clips:of(frame)
    for at = 2, #all do
      local first, other = root(all[1]), root(all[at])
      joined[other] = other ~= first and first or nil
    end
  end
  for _, frame in ipairs(frames) do
    local key = root(clips:home(frame) or frame)
    if not group_of[key] then
      group_of[key] = {}
      table.insert(groups, group_of[key])
    end
    table.insert(group_of[key], frame)
  end
  return groups
end
