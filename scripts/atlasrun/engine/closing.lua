-- The end of a pipeline, and of the script: what is still to be proved, and what the script did to no effect.
local budget = require "atlasrun.engine.budget"
local jobs = require "atlasrun.model.job"
local ledger = require "atlasrun.engine.ledger"
local proof = require "atlasrun.engine.proof"
local reference = require "atlasrun.model.reference"
local registry = require "atlasrun.engine.registry"
local report = require "atlasrun.model.report"
local runner = require "atlasrun.engine.runner"
local unused_steps = require "atlasrun.engine.unused_steps"

local closing = {}

---@param parts atlasrun.JobParts
---@param prover atlasrun.Stage
---@return boolean
local function is_encoded(parts, prover)
  local encoded = parts.done[prover.needs] or false
  for _, page in ipairs(parts.fields.pages) do
    encoded = encoded or type(page) == "table" and page.bytes ~= nil
  end
  return encoded
end

---Verifies whatever is encoded and not yet proved, and records the result for the end of the script.
---@param job atlasrun.Job
---@param last atlasrun.Stage? the stage that has just run
function closing.end_pipeline(job, last)
  local parts, prover = jobs.parts(job), assert(registry.find(registry.prover))
  local encoded, made, tolerance = is_encoded(parts, prover), proof.last(parts)
  if encoded and last ~= prover and not proof.stands(made, parts) then
    runner.run_step(prover { tolerance = tolerance }, job)
  end
  proof.check_relied_on(parts)
  jobs.check(parts)
  budget.check(job)
  local result = report.result_of(parts, encoded and proof.last(parts) or nil)
  parts.fields.stats = {} -- the script's own, to change as it likes
  for name, figure in pairs(result.stats) do
    parts.fields.stats[name] = figure
  end
  local earlier = ledger.result_of[job]
  result.index = earlier and earlier.index or #ledger.results + 1
  ledger.results[result.index], ledger.result_of[job] = result, result
  parts.on_reach = function()
    ledger.reached[#ledger.reached + 1], parts.on_reach = job.write and job or nil, nil
  end
end

---An edit to a job whose pipeline has ended reaches no file, unless another step follows.
function closing.check_ended_jobs()
  for _, job in ipairs(ledger.reached) do
    local parts, result = jobs.parts(job), ledger.result_of[job]
    local edited = result.proof
      and not result.reopened
      and (
        not proof.stands(result.proof, parts) or reference.first_changed(parts.reference, parts.roster.list)
      )
    result.edited = result.edited or edited and true
  end
  ledger.reached = {}
end

---@return string[] # warnings about the script as a whole
function closing.end_script()
  for _, job in ipairs(ledger.reopened) do
    closing.end_pipeline(job)
  end
  closing.check_ended_jobs()
  local warnings = unused_steps.take()
  for _, result in ipairs(ledger.results) do
    local text = "%s: its job was edited after the pipeline had ended, so the files do not show the edit; "
      .. "make it in a stage, or run atlas.verify {} (job) after it"
    warnings[#warnings + 1] = result.edited and text:format(result.name) or nil
  end
  for _, naming in ipairs(ledger.namings) do
    local text = "%s: pipeline '%s' got no steps, so it did not run; put { ... } after its name"
    warnings[#warnings + 1] = not naming.started and text:format(naming.where, naming.name) or nil
  end
  return warnings
end

return closing
