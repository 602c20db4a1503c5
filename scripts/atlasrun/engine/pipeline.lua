-- A pipeline from its table to its result.
local blame = require "atlasrun.model.diagnose"
local catalog = require "atlasrun.stages"
local errors = require "atlasrun.util.errors"
local host = require "atlasrun.native.host"
local jobs = require "atlasrun.model.job"
local ledger = require "atlasrun.engine.ledger"
local options = require "atlasrun.options"
local overrides = require "atlasrun.options.overrides"
local path = require "atlasrun.util.path"
local plan = require "atlasrun.engine.plan"
local progress = require "atlasrun.context.progress"
local proof = require "atlasrun.engine.proof"
local runner = require "atlasrun.engine.runner"
local settings = require "atlasrun.context.settings"
local stage = require "atlasrun.engine.stage"
local states = require "atlasrun.model.state"
local stats = require "atlasrun.model.stats"
local suggest = require "atlasrun.util.suggest"

---@class atlasrun.Result what is left of a pipeline for the end of the script; it holds no pixels
---@field name string
---@field out string
---@field write boolean
---@field stats atlasrun.Stats
---@field proof atlasrun.Proof?
---@field page_sizes integer[][]
---@field occupancy number? the share of the pages that pieces and their borders fill
---@field files { name: string, bytes: string }[] besides the atlas
---@field lines atlasrun.Line[]
---@field notes string[]
---@field warnings string[]

local pipeline = {}

pipeline.FIELDS = options.declare("pipeline", {
  { name = "out", type = "path", default = "out", help = "the folder that files are written to" },
  {
    name = "border",
    type = "integer",
    default = 1,
    min = 0,
    max = host.limits.border,
    help = "pixels kept round every piece",
  },
  { name = "write", type = "boolean", default = true, help = "false runs and measures, but writes nothing" },
})

---@param name string
---@param list table
---@return atlasrun.Job
local function new_job(name, list)
  local named = {}
  for _, key in ipairs(suggest.keys(list)) do
    named[key] = list[key]
  end
  local given =
    overrides.apply(name, "pipeline", pipeline.FIELDS, options.read("pipeline", pipeline.FIELDS, named))
  local fields = options.complete("pipeline", pipeline.FIELDS, given)
  return jobs.new {
    name = name,
    out = settings.out or fields.out,
    border = fields.border,
    write = fields.write,
  }
end

---@param job atlasrun.Job
---@return boolean
local function is_encoded(job)
  local encoded = states[job].done.encode or false
  for _, page in ipairs(type(job.pages) == "table" and job.pages or {}) do
    encoded = encoded or type(page) == "table" and page.bytes ~= nil
  end
  return encoded
end

---Verifies whatever is encoded and not yet proved, and records the result for the end of the script.
---@param job atlasrun.Job
function pipeline.finish(job)
  local state = states[job]
  local encoded = is_encoded(job)
  local readable, standing = pcall(proof.standing, job) -- if it is not, verify says why
  if encoded and not (readable and standing) then
    runner.run_step(catalog.find "verify" { tolerance = state.tolerance }, job)
  end
  if state.exported and not proof.same(state.exported, state.proof) then
    errors.raise "the atlas changed after export, whose files would describe the old one; put export last"
  end
  local figures, result = stats.count(job), state.result or {}
  ---@diagnostic disable-next-line: missing-fields
  job.stats = {} -- the script's own, to change as it likes
  for name, figure in pairs(figures) do
    job.stats[name] = figure
  end
  result.stats, result.proof, result.page_sizes = figures, encoded and state.proof or nil, {}
  for index, page in ipairs(state.reference and job.pages or {}) do
    result.page_sizes[index] = { page.image.width, page.image.height }
  end
  result.occupancy = state.reference and stats.occupancy(job, figures) or nil
  if not state.result then
    result.name, result.out, result.write = state.target.name, state.target.out, state.target.write
    result.files, result.lines, result.notes, result.warnings =
      state.files, state.lines, state.notes, state.warnings
    state.result = result
    table.insert(ledger.results, result)
  end
  state.fresh, state.reopened, state.exposed = false, false, true
end
pipeline.finish = blame.guarded(pipeline.finish)

---@param name any
local function check_name(name)
  if type(name) ~= "string" then
    errors.raise 'a pipeline needs a name, as in: atlas.pipeline "bat" { ... }'
  end
  local problem = path.unfit_below(name) or name:find "/" and "it has a '/'"
  if problem then
    errors.raise(
      "'%s' cannot name a pipeline, as its files are named after it: %s; use `out` for the folder",
      name,
      problem
    )
  end
end

---@param name string
---@param list any
---@return atlasrun.Job
local function run_pipeline(name, list)
  if type(list) ~= "table" then
    errors.raise("pipeline '%s' takes a table of steps, not %s", name, options.show(list))
  end
  os.setlocale "C" -- a script may have changed it, and it decides the order of names
  list = stage.is_step(list) and { list } or list
  local job = new_job(name, list)
  states[job].target = { name = job.name, out = job.out, write = job.write }
  local steps = plan.make(list, job).steps
  overrides.check_spelling()
  if job.write then
    require("atlasrun.output.journal").repair_if_needed(job.out)
  end
  runner.run_plan(steps, job)
  pipeline.finish(job)
  return job
end

---`pipeline NAME { ... }`, or `pipeline(NAME, { ... })`.
---@param name string
---@param steps table?
---@return atlasrun.Job|fun(steps: table): atlasrun.Job
function pipeline.named(name, steps)
  check_name(name)
  local naming = { name = name, where = errors.where() }
  table.insert(ledger.namings, naming)
  local function start(list)
    naming.started = true
    local done, outcome = xpcall(run_pipeline, errors.explain, name, list)
    progress.clear()
    return done and outcome or error(outcome, 0)
  end
  return steps and start(steps) or start
end

return pipeline
