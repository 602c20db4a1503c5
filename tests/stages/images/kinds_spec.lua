local atlas = require "atlasrun"
local support = require "support"

local contains = support.contains

local function read(box, options)
  options = options or {}
  options[1] = box:path "art"
  return support.job(nil, { atlas.images(options) })
end

describe("an animated file in a folder", function()
  -- Three frames, which last 100, 250 and 100 ms.
  local function folder()
    local box = support.sandbox()
    for index = 1, 3 do
      box:write(("f/%d.png"):format(index), atlas.image(8, 6):fill(255, 0, 0, 255, index, 1, 2, 2))
    end
    box:write("art/logo.png", support.sprite(8, 6))
    box:shell "img2webp -loop 1 -d 100 f/1.png -d 250 f/2.png -d 100 f/3.png -o art/hit.webp"
    box:shell "ffmpeg -v error -r 5 -i f/%d.png -f apng -plays 0 art/idle.png -r 5 art/wave.gif"
    box:shell "ffmpeg -v error -i f/1.png art/dot_1.gif art/dot_2.gif"
    return box
  end

  it("is a clip with its own durations, and a GIF of one frame is a still", function()
    local box = folder()
    local job = read(box, { fps = 50 })
    assert.same({ "dot", "hit", "idle", "wave" }, job:clip_names())
    assert.equal(12, #job.frames)
    assert.same({ { 100, 250, 100 }, false }, { job.clips.hit.durations, job.clips.hit.loop })
    assert.same({ { 200, 200, 200 }, true }, { job.clips.idle.durations, job.clips.idle.loop })
    assert.same({ { 200, 200, 200 }, { 20, 20 } }, { job.clips.wave.durations, job.clips.dot.durations })
    assert.is_true(job:frame("idle/0003").image:equals(atlas.load_image(box:path "f/3.png")))
    assert.equal("dot_2", job.clips.dot.frames[2].name)
  end)

  it("takes the step's options", function()
    local job = read(folder(), { clip = "all", prefix = "a/", loop = true, crop = { 2, 1, 3, 2 } })
    assert.same({ 12, true }, { #job.clips.all.frames, job.clips.all.loop })
    assert.same({ 0, 0, 2, 2 }, { job:frame("a/hit/0002").image:ink_box() })
  end)

  it("is not mixed into a clip of stills", function()
    local box = folder()
    box:write("art/wave_1.png", support.sprite(8, 6))
    contains(support.error_of(read, box), "wave.gif and ", "wave_1.png would both make the clip 'wave'")
  end)

  it("is named when it is cut short", function()
    local box = folder()
    box:write("art/b.gif", "GIF89a")
    contains(support.error_of(read, box), "art/b.gif: ")
  end)

  it("comes through init", function()
    local box = folder()
    local run = box:run("init", "art")
    assert.same({ 0, "" }, { run.status, run.err })
    assert.equal(0, box:run("art.lua").status)
    assert.equal(12, #box:json("out/art.json").frames)
  end)
end)

describe("a .9.png", function()
  local function patch()
    local image = atlas.image(26, 14):fill(90, 140, 220, 255, 1, 1, 24, 12)
    return image:fill(0, 0, 0, 255, 7, 0, 10, 1):fill(0, 0, 0, 255, 0, 5, 1, 3)
  end

  local function job_of(files)
    local box = support.sandbox()
    for name, image in pairs(files) do
      box:write("art/" .. name .. ".png", image)
    end
    return read(box)
  end

  it("is a nine-slice without its guides", function()
    local job = job_of { ["bar.9"] = patch():fill(0, 0, 0, 255, 4, 13, 18, 1) }
    local frame = job:frame "bar"
    assert.is_true(frame.image:equals(atlas.image(24, 12):fill(90, 140, 220, 255)))
    assert.same(
      { { 6, 4, 8, 5 }, { content = { 3, 4, 18, 3 } }, {} },
      { frame.slice, frame.boxes, job.clips }
    )
  end)

  it("is a ninth frame beside an eighth, and a plain picture without guides", function()
    assert.equal(2, #job_of({ ["step.8"] = patch(), ["step.9"] = patch() }).clips.step.frames)
    local job = job_of { ["v1.9"] = support.sprite(9, 9) }
    assert.equal(9, job:frame("v1.9").image.width)
    contains(support.warnings(job)[1], "no black guides")
  end)

  it("stretches the longest of several parts", function()
    local job = job_of { ["bar.9"] = patch():fill(0, 0, 0, 255, 2, 0, 2, 1) }
    assert.same({ 6, 4, 8, 5 }, job:frame("bar").slice)
    contains(support.warnings(job)[1], "several parts")
  end)

  it("is refused with a blurred guide, or beside a picture of its name", function()
    local blurred = patch():fill(0, 0, 0, 90, 0, 8, 1, 1)
    contains(support.error_of(job_of, { ["bar.9"] = blurred }), "bar.9.png: the guide pixel at 0, 8")
    contains(support.error_of(job_of, { ["bar.9"] = patch(), bar = patch() }), "both be the frame 'bar'")
  end)
end)
