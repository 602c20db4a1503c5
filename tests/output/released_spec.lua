-- What an earlier release left on a user's disk still works. tests/fixtures/RELEASE/make.lua made it.
local map = require "atlasrun.model.map"
local project = require "support.project"
local support = require "support"

local FIXTURES = support.root .. "/tests/fixtures/0.1.0/"

local function box_with(folder)
  local box = project.new()
  assert.equal(0, box:shell(("cp -r %s out"):format(support.quote(FIXTURES .. folder))).status)
  return box
end

describe("the output of 0.1.0", function()
  it("has a map that parses, and rebuilds each frame as it was saved", function()
    local box = box_with "written"
    local parsed = map.parse(box:read "out/bars.json")
    assert.same({ 3, { 0, 1, 2 } }, { #parsed.frames, parsed.clips.grow.frames })
    for _, frame in ipairs(parsed.frames) do
      local cell = require("atlasrun").image(table.unpack(frame.size))
      for _, draw in ipairs(frame.draws) do
        local page, x, y, width, height = table.unpack(parsed.pieces[draw[1] + 1])
        box
          :image("out/" .. parsed.pages[page + 1].image)
          :crop(x, y, width, height)
          :map(function(r, g, b, a, u, v)
            cell:set(frame.box[1] + draw[2] + u, frame.box[2] + draw[3] + v, r, g, b, a)
          end)
      end
      assert.equal(box:image("out/frames/" .. frame.name .. ".png"):bytes(), cell:bytes())
    end
  end)

  it("has its stale files removed by its pipeline, and no others", function()
    local box = box_with "written"
    box:write("out/bars-4.png", "the user's")
    box:write("out/frames/grow/notes.txt", "the user's")
    assert.equal(
      0,
      box:script(('atlas.pipeline "bars" { atlas.images "in", %s }'):format(project.STEPS)).status
    )
    assert.same({ "bars-4.png", "bars.json", "bars.png", "frames/grow/notes.txt" }, box:list "out")
  end)

  it("is safe from another pipeline", function()
    local box = box_with "written"
    local result = box:script(('atlas.pipeline "bars-2" { atlas.images "in", %s }'):format(project.STEPS))
    support.contains(result.err, "pipeline 'bars' wrote it")
    assert.same(box_with("written"):snapshot "out", box:snapshot "out")
  end)

  it("is put back from the journal of a run that was killed", function()
    local box = box_with "killed"
    assert.is_string(box:read "out/.atlasrun-renaming")
    assert.equal(2, box:script('atlas.pipeline "bars" { atlas.images "missing" }').status)
    assert.same(box_with("written"):snapshot "out", box:snapshot "out")
  end)
end)

-- A real one names files of the machine that it was made on, so this one is built in its layout.
it("a stamp of 0.1.0 only costs a run", function()
  local box = project.new()
  project.outcome(box)
  local file = box:shell('printf %s "$XDG_CACHE_HOME"/atlasrun/*.stamp').out
  local fact = ("<s1s4s4i8"):pack("variable", "UNSET", "", -1)
  local body = ("<s4s4s4s4s4"):pack("key", fact, "{}", ("<s4"):pack(box:path "out/a.json"), "")
  assert(io.open(file, "wb")):write(("<I4"):pack(0x12345678), body):close()
  assert.same({ "ran", "skipped" }, { project.outcome(box), project.outcome(box) })
end)
