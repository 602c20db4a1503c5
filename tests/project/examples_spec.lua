local support = require "support"

describe("the example", function()
  local function run(script)
    local box = support.sandbox()
    local result = box:run(support.root .. "/" .. script, "--out", "out", "--report", "report.json")
    assert.equal(0, result.status, result.err)
    return box
  end

  it("of a folder makes a clip of each subfolder", function()
    local clips = run("pipelines/sprites.lua"):json("out/sprites.json").clips
    assert.same({ "coin", "flame", "gem", "slime" }, require("atlasrun.util.suggest").keys(clips))
  end)

  it("that tries dice settings writes only the smallest atlas within its budget", function()
    local box = run "pipelines/best_dice.lua"
    local trials = box:json("report.json").pipelines
    local kept = table.remove(trials)
    assert.same({ "flame.json", "flame.webp" }, box:list "out")
    assert.is_true(#trials > 1 and kept.draws_per_frame <= 8)
    for _, trial in ipairs(trials) do
      assert.is_true(trial.draws_per_frame > 8 or kept.stats.atlas_px <= trial.stats.atlas_px, trial.name)
    end
  end)

  it("game_data marks its frames, at two resolutions", function()
    local box = run "pipelines/game_data.lua"
    local small, large = box:json "out/game_data.json", box:json "out/game_data@2x.json"
    assert.same(
      { large.frames[1].box, 2 * small.frames[1].box[3] },
      { large.frames[1].boxes.hurt, large.frames[1].box[3] }
    )
    assert.same({ { 28, 28, 28, 28 }, { { 8, "land" } } }, { large.frames[11].slice, large.clips.hop.events })
  end)

  it("gardener is one wave, without its backdrop or the pocket inside his arm", function()
    local box = run "pipelines/gardener.lua"
    local map, result = box:json "out/gardener.json", box:json("report.json").pipelines[1]
    assert.same({ 20, {} }, { #map.clips.wave.frames, result.warnings })
    assert.near(20300, result.stats.ink_px / 20, 600)
  end)

  it("unpack keeps the clips of its old atlas, in less memory", function()
    local box = run "pipelines/unpack.lua"
    local report = box:json("report.json").pipelines[1]
    assert.same({ 36, 12 }, { report.stats.frames, #box:json("out/unpack.json").clips.flame.frames })
    assert.is_true(report.memory.atlas_bytes < report.old_atlas.bytes)
  end)

  it("pixel_art recovers the sprites that its sheet imitates", function()
    local frames = run("pipelines/pixel_art.lua"):json("out/pixel_art.json").frames
    for index, pose in ipairs { 1, 3, 4, 6, 8, 9 } do
      local sprite =
        require("atlasrun").load_image(("%s/examples/sprites/slime/%04d.png"):format(support.root, pose))
      assert.same({ select(3, sprite:ink_box()) }, { table.unpack(frames[index].box, 3) })
    end
  end)

  it("stages outline, recolour and export", function()
    local box = run "examples/stages/stickers.lua"
    local map, page = box:json "out/stickers.json", box:image "out/stickers.png"
    local function colors_of(frame)
      local _, x, y, width, height = table.unpack(map.pieces[frame.draws[1][1] + 1])
      return { page:get(x + width // 2, y + 2) }, { page:get(x + width // 2, y + height - 8) }
    end
    local line, green = colors_of(map.frames[1])
    local _, blue = colors_of(map.frames[11])
    assert.same({ 255, 255, 255, 255 }, line)
    assert.is_true(green[2] > green[3] and blue[3] > blue[2])
    support.contains(box:read "out/stickers.frames.h", "FRAME_STICKERS_BLUE_0001 = 10,")
  end)
end)
