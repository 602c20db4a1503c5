local films = require "footage.films"
local footage = require "atlasrun.footage"
local support = require "support"

describe("atlasrun.footage", function()
  it("runs the manual's source stage, which reruns when its video changes", function()
    local manual, box = films.bytes "docs/video.md", support.sandbox()
    local stage = assert(manual:match "```lua\n([^`]*atlas.stage[^`]*)```")
    local function run(count)
      box:write("walk.mp4", films.bytes(films.make(".mp4", films.numbered(count), films.H264)))
      return box:shell '"$ATLASRUN" script.lua'
    end
    box:write(
      "script.lua",
      stage .. 'atlas.pipeline "p" { stills { "walk.mp4", fps = 5 }, atlas.save_frames "f" }'
    )
    assert.equal(0, run(10).status)
    assert.is_truthy(box:read "out/f/walk-200ms.png")
    assert.is_nil(box:read "out/f/walk-400ms.png")
    assert.equal(0, run(15).status)
    assert.is_truthy(box:read "out/f/walk-400ms.png")
  end)

  it("checks what it is given", function()
    local file = films.gif(1, 1, { { "1" } })
    local video = footage.open(file)
    support.contains(
      support.error_of(footage.open, file, { matrix = "709" }),
      "footage.open",
      "'matrix' must be"
    )
    support.contains(support.error_of(footage.open), "'path' must be")
    support.contains(support.error_of(video.read, video, { fps = 1, count = 1 }, print), "`fps` and `count`")
    support.contains(support.error_of(video.read, video, { from = 2, to = 1 }, print), "before from")
    support.contains(support.error_of(video.read, video, print), "takes a table")
    support.contains(support.error_of(video.read, video, {}), "takes a function")
  end)
end)
