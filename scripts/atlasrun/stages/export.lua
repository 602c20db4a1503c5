local atlas = require "atlasrun.api"
local refusals = require "atlasrun.export.shared.refusals"

---@param formats any[]
---@return string?
local function check_formats(formats)
  local seen = {}
  for index = 1, #formats do
    local name = formats[index]
    if not atlas.exporters.find(name) then
      local hint = atlas.text.hint(name, atlas.exporters.names(), "formats")
      return ("there is no format %s; %s"):format(atlas.text.show(name), hint)
    elseif seen[name] then
      return ("%s is named twice; keep one"):format(atlas.text.show(name))
    end
    seen[name] = true
  end
  return not formats[1]
      and "it needs a format; the formats are " .. table.concat(atlas.exporters.names(), ", ")
    or nil
end

---@type atlasrun.StageDeclaration
return {
  name = "export",
  cache = false,
  summary = "add a player, an engine's own files or a preview page",
  phase = "output",
  order = 80,
  repeats = true,
  needs = "encode",
  options = {
    {
      name = "formats",
      type = "list",
      position = 1,
      required = true,
      help = ("any of %s, or a script's own"):format(table.concat(atlas.exporters.names(), ", ")),
    },
  },
  check = function(settings)
    return check_formats(settings.formats)
  end,
  constraints = function(settings)
    local wanted = {}
    for index, name in ipairs(settings.formats) do
      wanted[index] = assert(atlas.exporters.find(name)).constraints or {}
    end
    return wanted
  end,
  plan = function(settings, plan)
    for _, name in ipairs(settings.formats) do
      local problem = refusals.of_plan(assert(atlas.exporters.find(name)), plan)
      if problem then
        return problem
      end
    end
  end,
  run = function(job, settings)
    local before = #job:files()
    for _, name in ipairs(settings.formats) do
      local exporter, map, files =
        assert(atlas.exporters.find(name)), atlas.json.decode((job:atlas())), #job:files()
      local problem = refusals.of_map(exporter, job.name, map)
      if problem then
        atlas.fail(problem)
      elseif type((exporter.write(job, map))) == "string" and #job:files() == files then
        atlas.fail(
          "'%s' returned text and added no file; pass the text to job:add_file(name, text)",
          exporter.name
        )
      end
    end
    job:count("files", #job:files() - before)
  end,
}
