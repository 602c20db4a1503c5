-- Every stage with odd options, in a pipeline that is otherwise sound.
local catalog = require "atlasrun.stages"
local new_odd = require "odd"
local pipelines = require "pipelines"

return function(case)
  local chance, odd = case.chance, new_odd(case)
  local steps = pipelines.sound(case, odd)
  for _ = 1, chance:int(1, 2) do
    pipelines.insert(chance, steps, pipelines.odd_step(case, odd, catalog.find(chance:pick(catalog.names()))))
  end
  pipelines.run(case, steps)
end
