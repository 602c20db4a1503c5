local exporters = require "atlasrun.api.exporters"
local errors = require "atlasrun.util.errors"
local maps = require "atlasrun.model.map"
local options = require "atlasrun.options"
local proof = require "atlasrun.engine.proof"
local refusals = require "atlasrun.export.shared.refusals"
local states = require "atlasrun.model.state"
local suggest = require "atlasrun.util.suggest"

---@param formats any[]
---@return string?
local function check_formats(formats)
  local seen = {}
  for index = 1, #formats do
    local name = formats[index]
    if not exporters.find(name) then
      local hint = suggest.hint(name, exporters.names(), "formats")
      return ("there is no format %s; %s"):format(options.show(name), hint)
    elseif seen[name] then
      return ("%s is named twice; keep one"):format(options.show(name))
    end
    seen[name] = true
  end
  return not formats[1] and "it needs a format; the formats are " .. table.concat(exporters.names(), ", ")
    or nil
end

---@type atlasrun.StageDeclaration
return {
  name = "export",
  summary = "add a player, an engine's own files or a preview page",
  phase = "output",
  options = {
    {
      name = "formats",
      type = "list",
      position = 1,
      required = true,
      help = ("any of %s, or a script's own"):format(table.concat(exporters.built_in, ", ")),
    },
  },
  check = function(settings)
    return check_formats(settings.formats)
  end,
  plan = function(settings, plan)
    for _, name in ipairs(settings.formats) do
      local problem = refusals.of_plan(assert(exporters.find(name)), plan)
      if problem then
        return problem
      end
    end
  end,
  run = function(job, settings)
    local state = states[job]
    local before = #state.files
    for _, name in ipairs(settings.formats) do
      local exporter, proved = assert(exporters.find(name)), proof.ensure(job)
      local map = maps.parse(proved.text)
      local problem = refusals.of_map(exporter, job.name, map)
      if problem then
        errors.raise("%s", problem)
      end
      state.exported = state.exported or proved
      local files = #state.files
      if type((exporter.write(job, map))) == "string" and #state.files == files then
        errors.raise(
          "'%s' returned text and added no file; pass the text to job:add_file(name, text)",
          exporter.name
        )
      end
    end
    job:count("files", #state.files - before)
  end,
}
