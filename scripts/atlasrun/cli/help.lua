-- `atlasrun help`, made from the declarations.
local arguments = require "atlasrun.cli.arguments"
local registry = require "atlasrun.stages"
local errors = require "atlasrun.util.errors"
local options = require "atlasrun.options"
local suggest = require "atlasrun.util.suggest"
local types = require "atlasrun.options.types"

local help = {}

help.USAGE = [[
usage: atlasrun [OPTION...] SCRIPT.lua [ARG...]
       atlasrun init VIDEO-OR-FOLDER    write a first script for a clip, a folder of frames or a sheet
       atlasrun scan VIDEO...           rank the loops in each take, and find the poses that takes share
       atlasrun types [FOLDER]          set up completion for an editor
       atlasrun cache [clear]           show or empty the cache
       atlasrun help [STAGE]
       atlasrun --version
]]

help.PHASES = {
  { name = "source", title = "Sources" },
  { name = "pixels", title = "Pixel stages, which mix with sources in any order" },
  { name = "layout", title = "Layout stages, in this order" },
  { name = "output", title = "Output stages, in this order" },
  { name = "anywhere", title = "Stages that may stand anywhere after a source" },
}

---@param phase string
---@return atlasrun.Stage[]
function help.stages_of(phase)
  local stages = {}
  for _, name in ipairs(registry.names()) do
    local stage = registry.find(name) --[[@as atlasrun.Stage]]
    stages[#stages + 1] = stage.phase == phase and stage or nil
  end
  table.sort(stages, function(a, b)
    local rank_a, rank_b = a.order or math.huge, b.order or math.huge
    return rank_a < rank_b or rank_a == rank_b and a.name < b.name
  end)
  return stages
end

---@return string
function help.overview()
  local lines = {
    "atlasrun turns clips, sheets and folders of frames into small, verified sprite atlases.\n",
    help.USAGE,
    "Options:",
  }
  for _, flag in ipairs(arguments.FLAGS) do
    local spelling = "--" .. flag.name .. " " .. (flag.value or "")
    lines[#lines + 1] = flag.help and ("  %-26s %s"):format(spelling, flag.help)
  end
  for _, phase in ipairs(help.PHASES) do
    lines[#lines + 1] = "\n" .. phase.title .. ":"
    for _, stage in ipairs(help.stages_of(phase.name)) do
      lines[#lines + 1] = ("  %-12s %s"):format(stage.name, stage.summary)
    end
  end
  lines[#lines + 1] =
    "\n`atlasrun help STAGE` lists a stage's options, and `atlasrun help pipeline` a pipeline's own."
  lines[#lines + 1] =
    "Exit status: 0 done; 1 a check failed; 2 a fault in the call, script, input or output.\n"
  return table.concat(lines, "\n")
end

---What an option takes, and how it stands to the others.
---@param option atlasrun.Option
---@param declared atlasrun.Option[]
---@return string
function help.terms_of(option, declared)
  local terms, rivals = { types[option.type].describe(option) }, {}
  for _, other in ipairs(declared) do
    rivals[#rivals + 1] = other ~= option and option.group and other.group == option.group and other.name
      or nil
  end
  terms[#terms + 1] = option.default ~= nil and "default " .. options.show(option.default) or nil
  terms[#terms + 1] = rivals[1]
      and (option.required and "required, or else " or "not with ") .. table.concat(rivals, " or ")
    or option.required and "required"
    or nil
  terms[#terms + 1] = option.with and "only with " .. option.with or nil
  terms[#terms + 1] = option.position and "its name may be left out" or nil
  return table.concat(terms, "; ")
end

---The options to list, with those inside a table as TABLE.OPTION. A table that takes none is left out.
---@param declared atlasrun.Option[]
---@return { name: string, help: string, terms: string }[]
function help.rows_of(declared)
  local rows = {}
  for _, option in ipairs(declared) do
    for _, row in ipairs(help.rows_of(option.options or {})) do
      row.name, rows[#rows + 1] = option.name .. "." .. row.name, row
    end
    if not option.options then
      rows[#rows + 1] =
        { name = option.name, help = option.help or "", terms = help.terms_of(option, declared) }
    end
  end
  return rows
end

---@param name string
---@return string
function help.stage(name)
  local stage = name == "pipeline"
      and { summary = "run steps, and return the job", options = require("atlasrun.engine.pipeline").FIELDS }
    or registry.find(name:gsub("^atlas%.", ""))
  if not stage then
    return errors.raise("there is no stage '%s'; %s", name, suggest.hint(name, registry.names(), "stages"))
  end
  local lines =
    { ("%s: %s"):format(stage.name or name, stage.summary), stage.phase and "phase: " .. stage.phase or nil }
  lines[#lines + 1] = stage.options[1] and "" or "\nIt has no options."
  for _, row in ipairs(help.rows_of(stage.options)) do
    lines[#lines + 1] = ("  %-14s %s\n  %14s (%s)"):format(row.name, row.help, "", row.terms)
  end
  return table.concat(lines, "\n") .. "\n"
end

return help
