-- What a script's pipelines have come to so far. Nothing is written until the script has ended.

---@class atlasrun.Ledger
---@field results atlasrun.Result[] of the pipelines that have ended
---@field namings { name: string, where: string?, started: boolean? }[] each call of atlas.pipeline
---@field reopened atlasrun.Job[] ended jobs that the script has run more steps on
---@field failure string? a failed check, which nothing can take back
return { results = {}, namings = {}, reopened = {} }
