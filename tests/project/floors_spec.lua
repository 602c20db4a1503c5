local support = require "support"

describe("the check of the floors refuses", function()
  local function check(files)
    local box = support.sandbox()
    box:write("scripts/atlasrun/engine/a.lua", 'local b = require "atlasrun.model.b"\n')
    box:write("scripts/atlasrun/model/b.lua", "")
    for name, text in pairs(files) do
      box:write(name, text)
    end
    return box:run(support.root .. "/tests/project/floors.lua", box.folder)
  end

  it("nothing in a library that keeps to them", function()
    assert.same({ status = 0, out = "", err = "" }, check {})
  end)

  -- stylua: ignore
  for _, case in ipairs {
    { "above it", "scripts/atlasrun/util/c.lua", 'return function() require("atlasrun.model.b").go() end' },
    { "a cycle", "scripts/atlasrun/model/b.lua", 'require "atlasrun.model.b"' },
    { "a user's stage may not", "scripts/atlasrun/stages/c.lua", 'require "atlasrun.native.fs"' },
    { "on no floor", "scripts/atlasrun/loose.lua", "" },
    { "hides the stage export", "scripts/atlasrun/export/init.lua", "" },
    { "not public", "examples/c.lua", 'require "atlasrun.model.b"' },
  } do
    it(case[1], function()
      local result = check { [case[2]] = case[3] }
      assert.equal(1, result.status)
      support.contains(result.err, case[1])
    end)
  end
end)
