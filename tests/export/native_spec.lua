local support = require "support"

-- What the engines make of these files is tested in tests/engines.
describe("an export for", function()
  local function run(...)
    local box = support.sandbox()
    local result = box:run(support.root .. "/tests/engines/native.lua", "--out", "out", ...)
    assert.equal(0, result.status, result.err)
    return box
  end

  it("Godot 4 has a script only for frames that are no upright piece at the full size", function()
    local box = run("--", "godot4")
    support.contains(box:read "out/hero.tres", 'type="GDScript"')
    support.contains(box:read "out/foe@0.5x.tres", 'type="GDScript"')
    assert.is_nil(box:read("out/foe.tres"):find "GDScript")
  end)

  it("Godot keeps a border of 2, unless its import leaves the pixels alone", function()
    for _, format in ipairs { "godot", "godot4" } do
      local off = ("export.%s.fix_alpha_border=false"):format(format)
      assert.equal(2, run("--", format, "whole"):json("out/foe.json").pages[1].border)
      assert.equal(1, run("--set", off, "--", format, "whole"):json("out/foe.json").pages[1].border)
    end
  end)

  it("an engine that batches gives a frame's draws page by page", function()
    local map =
      { pieces = { { 1 }, { 0 } }, frames = { { draws = { { 0, 1 }, { 1, 2 }, { 0, 3 }, { 1, 4 } } } } }
    require("atlasrun.export.shared.batching").by_page(map)
    assert.same({ { 1, 2 }, { 1, 4 }, { 0, 1 }, { 0, 3 } }, map.frames[1].draws)
  end)
end)
