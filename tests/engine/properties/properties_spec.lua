-- Seeded random frames through random valid options. The atlas is rebuilt here, from the files alone.
local support = require "support"

local CASES = 40

-- Also run as a script by the spec: for each seed it writes the frames, then the atlas.
local SCRIPT = [[
  package.path = arg[1] .. "/tests/?.lua;" .. package.path
  for seed = 1, tonumber(arg[2]) do
    atlas.pipeline("case" .. seed)(require "engine.properties.case"(seed))
  end]]

local function rebuilt(map, pages, frame)
  local cell = require("atlasrun").image(table.unpack(frame.size))
  for _, draw in ipairs(frame.draws) do
    local page, x, y, width, height = table.unpack(map.pieces[draw[1] + 1])
    local turn = draw[4] or 0
    pages[page + 1]:crop(x, y, width, height):map(function(r, g, b, a, u, v)
      local across, down = width, height
      if turn & 4 ~= 0 then
        u, v, across, down = v, u, height, width
      end
      u, v = turn & 1 ~= 0 and across - 1 - u or u, turn & 2 ~= 0 and down - 1 - v or v
      if a > 0 then
        cell:set(frame.box[1] + draw[2] + u, frame.box[2] + draw[3] + v, r, g, b, a)
      end
    end)
  end
  return cell
end

local function with_border(map, piece)
  local border = map.pages[piece[1] + 1].border
  return piece[2] - border, piece[3] - border, piece[2] + piece[4] + border, piece[3] + piece[5] + border
end

describe("random pipelines", function()
  local box

  local function build(out, environment, jobs)
    local command = '%s "$ATLASRUN" script.lua %s %d --quiet --out %s --jobs %d'
    assert.same(
      { status = 0, out = "", err = "" },
      box:shell(command:format(environment, support.quote(support.root), CASES, out, jobs))
    )
  end

  setup(function()
    box = support.sandbox()
    box:write("script.lua", 'local atlas = require "atlasrun"\n' .. SCRIPT)
    build("out", "", 4)
  end)

  it("rebuild every frame exactly", function()
    for seed = 1, CASES do
      local map, pages = box:json(("out/case%d.json"):format(seed)), {}
      for index, page in ipairs(map.pages) do
        pages[index] = box:image("out/" .. page.image)
      end
      assert.is_true(#map.frames > 0)
      for _, frame in ipairs(map.frames) do
        local wanted = box:image(("out/frames%d/%s.png"):format(seed, frame.name))
        assert.is_true(rebuilt(map, pages, frame):equals(wanted), ("seed %d, %s"):format(seed, frame.name))
      end
    end
  end)

  it("keep pieces and their borders apart, and on their pages", function()
    for seed = 1, CASES do
      local map = box:json(("out/case%d.json"):format(seed))
      for index, piece in ipairs(map.pieces) do
        local page, left, top, right, bottom = map.pages[piece[1] + 1], with_border(map, piece)
        assert.is_true(
          left >= 0 and top >= 0 and right <= page.width and bottom <= page.height,
          "seed " .. seed
        )
        for earlier = 1, index - 1 do
          local other = map.pieces[earlier]
          local l, t, r, b = with_border(map, other)
          if other[1] == piece[1] and l < right and left < r and t < bottom and top < b then
            error(("seed %d: pieces %d and %d overlap"):format(seed, earlier, index))
          end
        end
      end
    end
  end)

  it("give the same bytes on one thread, and without vector code", function()
    build("one", "", 1)
    build("plain", "ATLASRUN_SIMD=0", 3)
    local files = box:snapshot "out"
    for _, folder in ipairs { "one", "plain" } do
      assert.same(box:list "out", box:list(folder))
      for name, bytes in pairs(box:snapshot(folder)) do
        assert.is_true(bytes == files[name], folder .. "/" .. name)
      end
    end
  end)
end)
