-- Any series of edits gives the same bytes, and the same report, as --force. SEEDS=N tries more series.
local rerun = require "support.rerun"
local support = require "support"

local EDITS = 14

local STAGES = [[
local level = %d
local tint = atlas.stage { name = "tint", frame = function(frame) frame.image:fill(level, 9, 9, 255, 9, 9, 3, 3) end }
local trail = atlas.stage { name = "trail", window = 1, frame = function(frame, _, _, near)
  if near[1] then frame.image:composite(near[1].image, 0, 0, { blend = "under", opacity = 0.3 }) end
end }
local fade = atlas.stage { name = "fade", clip = function(list) list[#list]:pad(1, 0, 2, 0) end }
local mirror = atlas.stage { name = "mirror", frame = function(frame, _, job)
  job:add_frame { name = "left/" .. frame.name, image = frame.image:turned(1), clip = "left" }
end }
local peek = atlas.stage { name = "peek", frame = function(frame, _, job)
  frame.image:set(0, 0, job.frames[#job.frames].image:ink() %% 256, #job.frames, 0, 255)
end }
local seen = 0
local number = atlas.stage { name = "number", frame = function(frame) seen = seen + 1; frame.pivot = { seen, 0 } end }
local rename = atlas.stage { name = "rename", frame = function(frame) frame.name, frame.own = frame.name .. "x", 1 end }
local list = atlas.stage { name = "list", run = function(job) job:add_file("n.txt", tostring(job.frames[1].own)) end }
]]

-- Each slot of the pipeline holds one of its choices.
local SLOTS = {
  { "border = 1", "border = 2" },
  { 'atlas.images "walk"', 'atlas.images { "walk", fps = 8 }', 'atlas.images { "walk", loop = false }' },
  { "false", "false", "tint {}" },
  { 'atlas.images "jump"', 'atlas.images { "jump", clip = "walk" }', "false" },
  { 'atlas.images "fall"', "false" },
  { "atlas.key {}", 'atlas.key { only = { "walk*", "jump*" } }' },
  { "atlas.despill {}", "false" },
  { "false", "tint {}", "trail {}", "fade {}", "number {}", "rename {}" },
  {
    "false",
    "atlas.scale { factor = 0.75 }",
    "atlas.scale { height = 30 }",
    'atlas.scale { height = 20, like = "walk" }',
  },
  { "false", "mirror {}", "peek {}", "trail {}", 'tint { only = "jump*" }' },
  { "atlas.alpha_floor {}", "atlas.alpha_floor { max = 90 }", "false" },
  {
    "false",
    'atlas.clip { "walk", pingpong = true }',
    'atlas.pivot "feet"',
    "list {}",
    "{ atlas.align {}, atlas.onionskin {} }",
    "atlas.save_frames {}",
  },
  { "false", "atlas.hold {}", 'atlas.clip { "walk", morph = 1 }' },
  { "atlas.trim {}", "false" },
  { "atlas.dice { draws = 3 }", "atlas.dice { cell = 8 }", "false" },
  { "atlas.dedupe {}", "atlas.dedupe { flips = true }", "false" },
  { "atlas.pack {}", "atlas.pack { max_size = 64 }", 'atlas.pack { group = "clip" }' },
  { "atlas.bleed {}", "atlas.bleed { color = true }" },
  { 'atlas.encode { format = "png" }', "atlas.encode { effort = 0 }" },
  { 'atlas.export "preview"', "atlas.verify {}" },
}
local FOLDERS = { "walk", "jump", "fall" }

describe("a series of edits", function()
  for seed = 1, tonumber(os.getenv "SEEDS") or 3 do
    it("gives what --force gives, with seed " .. seed, function()
      local box, random = support.sandbox(), support.random(seed)
      local steps, level, hits = {}, 10, 0
      local function pick(slot)
        steps[slot] = SLOTS[slot][random(1, #SLOTS[slot])]
      end
      local function film(folder)
        box:shell("rm -rf " .. folder)
        rerun.film(box, folder, random(2, 5), { random(0, 255), 200, 60 }, random(0, 3))
      end
      for slot in ipairs(SLOTS) do
        pick(slot)
      end
      for _, folder in ipairs(FOLDERS) do
        film(folder)
      end
      for _ = 1, EDITS do
        local kind = random(1, 8)
        if kind == 1 then
          film(FOLDERS[random(1, #FOLDERS)])
        elseif kind == 2 then
          level = random(0, 255)
        else
          pick(random(1, #SLOTS))
          pick(random(6, 13))
        end
        local cached = rerun.check(
          box,
          STAGES:format(level) .. ('atlas.pipeline "a" { %s }'):format(table.concat(steps, ", "))
        )
        hits = hits + (rerun.seen.status == 0 and cached ~= "" and 1 or 0)
      end
      assert.is_true(hits > 0)
    end)
  end
end)
