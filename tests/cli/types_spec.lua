local catalog = require "atlasrun.stages"
local support = require "support"

describe("atlasrun types", function()
  it("describes every stage and option, and every type that it names", function()
    local box = support.sandbox()
    assert.equal(0, box:run("types", "editor").status)
    local text = box:read "editor/atlasrun.d.lua"
    assert(load(text))
    for _, name in ipairs(catalog.names()) do
      local class =
        text:match("@class atlasrun%.options%." .. name .. "\n.-function atlasrun%." .. name .. "%(")
      for _, option in ipairs(catalog.find(name).options) do
        if not option.options then -- other specs add exporters to this process
          support.contains(class, "@field " .. option.name .. "? ")
        end
      end
    end
    support.contains(text, "@field phaser? atlasrun.options.export.phaser ")
    support.contains(text, "function Job:add_frame(spec) end", "function Frame:pad(", "function Image:map(")
    for name in text:gmatch "atlasrun%.%u%w*" do
      assert(text:find("@class " .. name .. "%W") or text:find("@alias " .. name .. "%W"), name)
    end
  end)

  it("replaces its own file, and no other", function()
    local box = support.sandbox()
    assert.same({ 0, 0 }, { box:run("types").status, box:run("types").status })
    box:write("atlasrun.d.lua", "mine")
    assert.same({ 2, "mine" }, { box:run("types").status, box:read "atlasrun.d.lua" })
  end)

  it("lets lua-language-server flag slips, and nothing else", function()
    local server = support.root .. "/.tools/luals/bin/lua-language-server"
    if not require("atlasrun.native.fs").stat(server) then
      return pending "lua-language-server is not there; `make lint-types` installs it"
    end
    local box = support.sandbox()
    box:run "types"
    box:write("sprite.png", support.sprite(8, 8))
    box:run("init", "sprite.png")
    box:write(
      "slips.lua",
      [[
      local atlas = require "atlasrun"
      atlas.dice { drawz = 9 }
      atlas.dice { draws = "many" }
      atlas.encode { format = "gif" }
      atlas.trimm {}
      atlas.pipeline "a" { boarder = 1 }
      atlas.stage { name = "s", frame = function(frame) print(frame.image.widht) end }
      print(atlas.pipeline "b" { atlas.images "in", { atlas.trim {} }, border = 0 }.stats.atlas_px)
      print(atlas.pipeline "c" {}.stats.atlas_pixels)]]
    )
    local found, seen = {}, {}
    local result =
      box:shell(support.quote(server) .. ' --check=. --logpath="$TMPDIR/log" --metapath="$TMPDIR/meta"')
    for place in result.out:gsub("\27%[[%d;]*m", ""):gmatch "([%w.]+%.lua:%d+):%d+ " do
      found[#found + 1], seen[place] = not seen[place] and place or nil, true
    end
    table.sort(found)
    assert.equal(
      "slips.lua:2 slips.lua:3 slips.lua:4 slips.lua:5 slips.lua:6 slips.lua:7 slips.lua:9",
      table.concat(found, " ")
    )
  end)
end)
