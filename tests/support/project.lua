-- A sandbox with three frames in `in`, and a script that packs them.
local support = require "support"

local project = {}

project.STEPS = 'atlas.trim {}, atlas.pack {}, atlas.encode { format = "png", effort = 0 }'

-- `before` is Lua that runs ahead of the pipeline, and `head` replaces the pipeline's source.
function project.script(before, head)
  return ('local atlas = require "atlasrun"\n%s\natlas.pipeline "a" { %s, %s }\n'):format(
    before or "",
    head or 'atlas.images "in"',
    project.STEPS
  )
end

function project.new(before, head)
  local box = support.sandbox()
  for index = 1, 3 do
    box:write(("in/f%d.png"):format(index), support.sprite(16, 16, index))
  end
  box:write("a.lua", project.script(before, head))
  return box
end

-- "ran" or "skipped", for a command that must succeed.
function project.outcome(box, command)
  local result = box:shell(command or '"$ATLASRUN" a.lua')
  assert(result.status == 0, result.err)
  local ran, skipped = result.out:find "wrote", result.out:find "up to date, so skipped"
  assert(not ran ~= not skipped, result.out)
  return ran and "ran" or "skipped"
end

return project
