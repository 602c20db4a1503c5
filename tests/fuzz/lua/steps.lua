-- Every stage with odd options, in a pipeline that is otherwise sound.
local new_odd = require "odd"
local pipelines = require "pipelines"

return function(case)
  local chance, odd = case.chance, new_odd(case)
  local steps = pipelines.sound(case, odd)
  for _ = 1, chance:int(1, 2) do
    pipelines.insert(chance, steps, pipelines.any_step(case, odd))
  end
  pipelines.run(case, steps)
end
