-- Whether a stage suits an input is settled by trying that stage.
local atlas = require "atlasrun.api"
local console = require "atlasrun.context.console"
local settings = require "atlasrun.context.settings"

local trials = {}

---@param steps table
---@param out string? which is no input
---@return atlasrun.Job? job nil if the steps fail
function trials.run(steps, out)
  local quiet, warn = settings.quiet, console.warn
  settings.quiet = true
  console.warn = function() end ---@diagnostic disable-line: duplicate-set-field
  local done, outcome = pcall(atlas.pipeline "init", { out = out, write = false, steps })
  settings.quiet, console.warn = quiet, warn
  return done and outcome or nil
end

---Tries a step after those that a draft has so far.
---@param draft atlasrun.starter.Draft
---@param source table in the place of its first step, whose path counts from the script
---@param step table
---@return atlasrun.Job?
function trials.after(draft, source, step)
  local steps = { source }
  for index = 2, #draft.steps do
    steps[index] = assert(load("return " .. draft.steps[index], "=init", "t", atlas))()
  end
  return trials.run({ steps, step }, draft.out)
end

---@param images atlasrun.Image[] they stay as they are
---@param steps table
---@param clip string? that they form
---@return atlasrun.Job?
function trials.on(images, steps, clip)
  local samples = atlas.stage {
    name = "samples",
    phase = "source",
    run = function(job)
      for index, image in ipairs(images) do
        job:add_frame { name = tostring(index), image = image:copy(), clip = clip }
      end
    end,
  }
  return trials.run { samples {}, steps }
end

return trials
