-- The job: what a pipeline's steps work on. Scripts hold a front, which checks each write at its line, and notes
-- which of the job's tables they have had in their hands. The library works on the parts behind it.
local Clips = require "atlasrun.model.clips"
local Log = require "atlasrun.model.log"
local Roster = require "atlasrun.model.roster"
local constraints = require "atlasrun.model.constraints"
local edits = require "atlasrun.model.edits"
local errors = require "atlasrun.util.errors"
local frames = require "atlasrun.model.frame"
local images = require "atlasrun.model.images"
local layout = require "atlasrun.model.layout"
local options = require "atlasrun.options"
local reference = require "atlasrun.model.reference"
local stats = require "atlasrun.model.stats"

---@class atlasrun.Job
---@field name string the pipeline's. It cannot be set, nor can the next two
---@field out string absolute
---@field write boolean
---@field resolution number? of a job that `resolutions` has scaled. It cannot be set either
---@field constraints atlasrun.Constraints what the pipeline's steps need of the layout
---@field border integer short for constraints.border, as are the next two for theirs
---@field edge "clear"|"extend"|"auto"|nil
---@field max_size integer?
---@field frames atlasrun.Frame[]
---@field clips table<string, atlasrun.Clip>
---@field pieces atlasrun.Piece[]
---@field pages atlasrun.Page[]
---@field stats atlasrun.Stats
local Job = {}

---@alias atlasrun.File { name: string, bytes: string, gpu: string? } its name is a path below `out`; `gpu` is a GPU format

---@class atlasrun.JobParts
---@field fields table those that the front does not take from another part, and a script's own
---@field constraints atlasrun.Constraints
---@field roster atlasrun.Roster
---@field clips atlasrun.Clips
---@field log atlasrun.Log
---@field files atlasrun.File[] besides the atlas
---@field done table<string, true> the stages that have run, or been stood in for
---@field reference atlasrun.Reference? from the first layout step on
---@field budget atlasrun.Budget?
---@field on_reach? fun() called when a script reaches for the frames, clips, pieces or pages
---@field on_use fun(what: string) called with each field or method that is used; see also `layout.native_view`

local jobs = { methods = Job }

local PARTS = {} -- a key that no script has
local front = { __name = "atlasrun.job" }

local NAMES = { "name", "out", "write", "constraints", "border", "edge", "max_size" }
table.move({ "frames", "clips", "pieces", "pages", "stats" }, 1, 5, #NAMES + 1, NAMES)
local CONSTRAINTS = { border = true, edge = true, max_size = true }
local TABLES = { frames = true, clips = true, pieces = true, pages = true }
local FIXED = {
  name = "it is the pipeline's name",
  out = "give the pipeline its `out`, beside its steps",
  write = "give the pipeline its `write`, beside its steps",
  resolution = "give the pipeline its `resolutions`, beside its steps",
  constraints = "declare the stage's `constraints`",
  stats = "it is counted from the job",
}

---@param parts atlasrun.JobParts
---@param key string one of TABLES
---@param value table? to replace it
---@return table
local function reach(parts, key, value)
  if parts.on_reach then
    parts.on_reach()
  end
  if key == "frames" then
    parts.roster.stale, parts.roster.list = true, value or parts.roster.list
    return parts.roster.list
  elseif key == "clips" then
    parts.clips.stale, parts.clips.named = true, value or parts.clips.named
    return parts.clips.named
  end
  parts.fields[key] = value or parts.fields[key]
  return parts.fields[key]
end

function front.__index(job, key)
  local parts = job[PARTS]
  parts.on_use(key)
  if TABLES[key] then
    return reach(parts, key)
  elseif CONSTRAINTS[key] then
    return parts.constraints[key]
  elseif parts.fields[key] ~= nil then
    return parts.fields[key]
  end
  return key == "stats" and stats.count(parts) or Job[key] -- while steps still run, they are counted on demand
end

function front.__newindex(job, key, value)
  local parts = job[PARTS]
  parts.on_use(key)
  if TABLES[key] then
    reach(parts, key, options.convert("job", { name = key, type = "table" }, value))
  elseif CONSTRAINTS[key] then
    parts.fields.constraints[key] = value
  elseif FIXED[key] then
    errors.raise("job.%s cannot be set; %s", key, FIXED[key])
  else
    edits.check_own_field("job", key, NAMES, {}, Job)
    parts.fields[key] = value
  end
end

function front.__pairs(job)
  local all = {}
  for key, value in pairs(job[PARTS].fields) do
    all[key] = value
  end
  for _, key in ipairs(NAMES) do
    all[key] = job[key]
  end
  return next, all, nil
end

---@param fields { name: string, out: string, write: boolean }
---@param wanted atlasrun.Constraints
---@param silent boolean? its warnings are not shown
---@return atlasrun.Job
function jobs.new(fields, wanted, silent)
  local parts = { constraints = {}, files = {}, done = {}, log = Log.new(not silent and fields.name or nil) }
  parts.on_use = function() end
  constraints.add(parts.constraints, wanted)
  parts.fields = { name = fields.name, out = fields.out, write = fields.write, pieces = {}, pages = {} }
  parts.fields.constraints = constraints.front(parts.constraints)
  parts.roster = Roster.new(function(frame)
    return parts.clips:home(frame)
  end)
  parts.clips = Clips.new(parts.roster)
  return setmetatable({ [PARTS] = parts }, front)
end

---@param value any
---@return boolean
function jobs.is_job(value)
  return getmetatable(value) == front
end

---@param job any
---@param method string? that a script is calling, perhaps without its job
---@return atlasrun.JobParts
function jobs.parts(job, method)
  if not jobs.is_job(job) then
    errors.raise("%s is a method of a job; write job:%s, with a colon", method, method)
  elseif method then
    job[PARTS].on_use(method)
  end
  return job[PARTS]
end

---Checks the frames and clips that a script may have edited.
---@param parts atlasrun.JobParts
---@param all boolean? even if it has not reached for them, as it may have kept them from before
function jobs.check(parts, all)
  parts.roster.stale, parts.clips.stale = parts.roster.stale or all, parts.clips.stale or all
  parts.roster:refresh()
  parts.clips:refresh()
end

---Takes the reference, unless that has been done.
---@param parts atlasrun.JobParts
function jobs.freeze(parts)
  if not parts.reference then
    jobs.check(parts, true)
    images.end_loans()
    parts.reference = reference.take(parts.roster.list, parts.fields.pieces)
  end
end

---A job that shares nothing with this one but the tables in a script's own fields.
---@param parts atlasrun.JobParts
---@param in_earnest boolean? otherwise it is silent, and writes nothing
---@return atlasrun.Job
function jobs.copy(parts, in_earnest)
  jobs.check(parts)
  local fields =
    { name = parts.fields.name, out = parts.fields.out, write = in_earnest and parts.fields.write or false }
  local job = jobs.new(fields, parts.constraints, not in_earnest)
  local copy, twins = job[PARTS], {}
  for index, frame in ipairs(parts.roster.list) do
    twins[frame] = frames.copy(frame, true)
    copy.roster.list[index] = twins[frame]
  end
  copy.roster.stale, copy.reference, copy.on_use = true, parts.reference, parts.on_use
  parts.clips:copy_to(copy.clips, twins)
  copy.fields.pieces, copy.fields.pages = layout.copy(parts)
  for key, value in pairs(parts.fields) do
    if copy.fields[key] == nil and key ~= "stats" then
      copy.fields[key] = value
    end
  end
  for role in pairs(parts.done) do
    copy.done[role] = true
  end
  return job
end

return jobs
