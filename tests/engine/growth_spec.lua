-- Work is counted in Lua's instructions, which no other program on the machine can change.
local atlas = require "atlasrun"
local support = require "support"

local function run_stage(work)
  return atlas.stage { name = "mine", run = work } {}
end

local function instructions(clips, steps)
  local frames, count = {}, 0
  for number = 0, 4 * clips - 1 do
    frames[number + 1] =
      { name = ("c%d/%d"):format(number // 4, number), clip = "c" .. number // 4, image = atlas.image(1, 1) }
  end
  debug.sethook(function()
    count = count + 1
  end, "", 1000)
  local done, problem = pcall(support.job, frames, steps)
  debug.sethook()
  assert(done, problem)
  return count
end

describe("ten times the clips take about ten times the work with", function()
  local function check(steps_for)
    instructions(4, steps_for(4)) -- what only a first run does is not counted
    local many, few = instructions(400, steps_for(400)), instructions(40, steps_for(40))
    assert.is_true(many < 12 * few, ("%d beside %d"):format(many, few))
  end

  -- stylua: ignore
  for what, step_for in pairs {
    ["a step to time each"] = function(n) return atlas.clip { "c" .. n, fps = 10 } end,
    ["a step to move each"] = function(n) return atlas.clip { "k" .. n, frames = "c" .. n .. "/*", move = true } end,
    ["a clip by numbers for each"] = function(n) return atlas.clip { "k" .. n, frames = { n + 1, -1 - n } } end,
    ["a pivot for each"] = function(n) return atlas.pivot { "top", only = "c" .. n .. "/" .. 4 * n } end,
    ["a scale and a clip step for each"] = function(n)
      return { atlas.scale { height = 2, only = "c" .. n .. "/*" }, atlas.clip { "c" .. n, loop = false } }
    end,
    ["a source and its steps for each"] = function(n)
      local only = "d" .. n .. "/*"
      return { atlas.draw { function() end, size = 1, clip = "d" .. n }, atlas.alpha_floor { only = only }, atlas.scale { height = 2, only = only } }
    end,
  } do
    it(what, function()
      check(function(clips)
        local steps = {}
        for number = 1, clips do
          steps[number] = step_for(number - 1)
        end
        return steps
      end)
    end)
  end

  it("frames that are removed and added one by one", function()
    check(function()
      return {
        run_stage(function(job)
          for index = #job.frames, 1, -2 do
            job:add_frame { name = "new" .. index, from = job:remove_frame(job.frames[index]), clip = "all" }
          end
        end),
      }
    end)
  end)
end)
