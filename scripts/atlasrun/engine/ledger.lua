-- What a script's pipelines have come to so far. Nothing is written until the script has ended.

---@class atlasrun.Ledger
---@field results atlasrun.Result[] of the pipelines that have ended
---@field result_of table<atlasrun.Job, atlasrun.Result>
---@field namings { name: string, where: string?, started: boolean? }[] each call of atlas.pipeline
---@field reopened atlasrun.Job[] ended jobs that the script has run more steps on
---@field reached atlasrun.Job[] ended jobs that it may have edited
---@field failure atlasrun.Error? a failed check, which nothing can take back
local ledger = {}

function ledger.clear()
  ledger.results, ledger.namings, ledger.reopened, ledger.reached = {}, {}, {}, {}
  ledger.result_of, ledger.failure = setmetatable({}, { __mode = "k" }), nil
end

---@param job atlasrun.Job one that a step is about to run on
function ledger.reopen(job)
  local result = ledger.result_of[job]
  if result and not result.reopened then
    ledger.reopened[#ledger.reopened + 1], result.reopened = job, true
  end
end

ledger.clear()

return ledger
