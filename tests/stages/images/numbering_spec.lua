local atlas = require "atlasrun"
local numbering = require "atlasrun.stages.shared.numbering"

-- Names are joined by "|". A name that is in no clip shows as "-".
local function clips_of(joined)
  local names, shown = {}, {}
  for name in joined:gmatch "[^|]+" do
    names[#names + 1] = name
  end
  local clips = numbering.clips(names, "art")
  for index in ipairs(names) do
    shown[index] = clips[index] or "-"
  end
  return table.concat(shown, "|")
end

local function check(cases)
  for _, names in ipairs(atlas.text.keys(cases)) do
    it(names, function()
      assert.equal(cases[names], clips_of(names))
    end)
  end
end

describe("names that form a clip:", function()
  check {
    ["run (1)|run (2)|run (10)|run (3)|run (4)"] = "run|run|run|run|run",
    ["fall[1]|fall[2]|jump_(1)|jump_(2)"] = "fall|fall|jump|jump",
    ["idle (1)|run (1)|run (2)"] = "idle|run|run",
    ["run-001|run-002|step.1|step.2"] = "run|run|step|step",
    ["run_1@2x|run_2@2x"] = "run|run",
    ["run_1|run_1@2x|run_2|run_2@2x"] = "run|run@2x|run|run@2x",
    ["run_1@2x|run_1@3x|run_2@2x|run_2@3x"] = "run@2x|run@3x|run@2x|run@3x",
    ["run_01|run_01_n|run_02|run_02_n"] = "run|run_n|run|run_n",
    ["frame_01_delay-0.1s|frame_02_delay-0.05s|frame_03_delay-2s"] = "frame|frame|frame",
    ["1_run|1_walk|2_run|2_walk"] = "run|walk|run|walk",
    ["hero/1_run|hero/2_run|1run|2run"] = "hero/run|hero/run|run|run",
    ["(1)|(2)"] = "art|art",
    ["walk/1@2x|walk/2@2x"] = "walk|walk",
    ["Walk_1|walk_2|walk_3"] = "walk|walk|walk",
    ["run_01_v2|run_02_v2"] = "run_v2|run_v2",
    ["run_1_64x64|run_2_64x64"] = "run|run",
    ["p1_run_1_n|p1_run_2_n|p2_run_1_n|p2_run_2_n"] = "p1_run_n|p1_run_n|p2_run_n|p2_run_n",
    ["p1_run_1_n|p1_run_2_n|p2_run_1_n"] = "p1_run_n|p1_run_n|p2_run_n",
    ["0001_n|0021_n|0041_n"] = "n|n|n",
    ["歩く（1）|歩く（2）"] = "歩く|歩く",
  }
end)

describe("names that stay apart:", function()
  check {
    ["icon@1x|icon@2x|icon@3x"] = "-|-|-",
    ["icon_16_on|icon_32_on|icon_64_on"] = "-|-|-",
    ["01_intro|02_outro|logo (1)"] = "-|-|-",
    ["level1/sky|level2/sky"] = "-|-",
    ["A1|a1|A2|a2"] = "A|a|A|a",
  }
end)

describe("a last number still names the clip:", function()
  check {
    ["tile_1_3|tile_1_4|tile_2_3|tile_3_3"] = "tile_1|tile_1|tile_2|tile_3",
    ["p1_idle_1|p2_idle_1"] = "p1_idle|p2_idle",
    ["icon_16x16|icon_32x32|icon_64x64"] = "icon_16x|icon_32x|icon_64x",
    ["run (1)|run (2)|run1|run2"] = "run (1)|run (1)|run|run",
  }
end)
