local atlas = require "atlasrun"
local gpu = require "atlasrun.native.gpu"
local packing = require "support.packing"
local support = require "support"
local textures = require "support.textures"

local contains = support.contains

-- `with` may have the options of pack and encode, a packer, steps to run after encode, and a tolerance.
local function run(family, with, images)
  local encode = with.encode or {}
  encode.gpu, encode.effort = family, 1
  return support.job(images or textures.discs(4), {
    atlas.trim {},
    atlas.dice { draws = 3, effort = 0 },
    with.packer or atlas.pack(with.pack or {}),
    atlas.bleed { color = with.color },
    atlas.encode(encode),
    with.after or false,
    atlas.verify { tolerance = with.tolerance or 9 },
  })
end

local function step(work)
  return atlas.stage { name = "edit", run = work } {}
end

local function decoded(job, format)
  local page = job.pages[1]
  local source = { image = page.image, pieces = {}, border = 0, mipmaps = page.mipmaps or 0 }
  return select(2, assert(gpu.measure(format.family, format.block, source, page.gpu[1].bytes)))
end

for _, name in ipairs { "astc-4x4", "bc7", "basis" } do
  local format = atlas.codec.gpu_formats[name]
  local family = format.family

  describe("encode { gpu = '" .. family .. "' }", function()
    it("writes premultiplied pixels that are near the page's, and clear where a block is clear", function()
      textures.need(name, pending)
      local job = run(family, {})
      local page, entry = job.pages[1].image, support.map(job).pages[1].gpu[1]
      local bytes, hash = #job.pages[1].gpu[1].bytes, atlas.hash(job.pages[1].gpu[1].bytes)
      assert.same({
        format = name,
        image = "spec." .. format.ending,
        bytes = bytes,
        hash = hash,
        premultiplied = true,
      }, entry)
      textures.check_apart(job, 4)
      local image, off, clear = decoded(job, format), 0, 0
      page:copy():map(function(r, _, _, a, x, y)
        local red, _, _, alpha = image:get(x, y)
        off = off + math.abs(red - r * a / 255) + math.abs(alpha - a)
        if not page:ink_box(x // 4 * 4, y // 4 * 4, 4, 4) then
          assert.same({ 0, 0, 0, 0 }, { image:get(x, y) })
          clear = clear + 1
        end
      end)
      assert.is_true(clear > 100 and off / page:ink() < 9)
      local figures = job:report().memory.formats
      assert.same(
        { name, figures[1].bytes // 4, bytes },
        { figures[2].format, figures[2].bytes, figures[2].file_bytes }
      )
      assert.is_true(figures[2].error.psnr > 30 and figures[2].error.alpha > 0)
    end)

    it("proves every mip level that was asked for, and the copies for engines", function()
      textures.need(name, pending)
      local names = {}
      local job = run(family, { pack = { mipmaps = 2, rotate = true }, tolerance = 16 }, textures.discs(2))
      for _, variant in ipairs { "straight", "flipped", "straight" } do
        names[variant] = support.isolated(job.add_gpu_copies, job, name, variant)[1]
      end
      assert.same(
        { straight = "spec.straight." .. format.ending, flipped = "spec.flipped." .. format.ending },
        names
      )
      assert.equal(2, #job:files())
      textures.check_apart(job, 16)
    end)

    it("fails on a file that is cut short", function()
      textures.need(name, pending)
      local cut = step(function(job)
        job.pages[1].gpu[1].bytes = job.pages[1].gpu[1].bytes:sub(1, -17)
      end)
      contains(support.error_of(run, family, { after = cut }), "spec." .. format.ending .. " does not decode")
    end)
  end)
end

describe("a GPU format", function()
  before_each(function()
    textures.need("astc-4x4", pending)
  end)

  -- ASTC's block of one colour.
  local function flat(r, g, b, a)
    return string.pack("<i8I2I2I2I2", -516, 257 * r, 257 * g, 257 * b, 257 * a)
  end

  local function overwrite(first, block, count)
    return step(function(job)
      local file = job.pages[1].gpu[1]
      file.bytes = file.bytes:sub(1, first) .. block:rep(count) .. file.bytes:sub(first + 16 * count + 1)
    end)
  end

  local BLACK = { atlas.image(14, 14):fill(0, 0, 0, 255) } -- sixteen blocks, after a header of 68 bytes

  it("loses nothing to the colour under alpha 0", function()
    assert.equal(run("astc", {}).pages[1].gpu[1].bytes, run("astc", { color = true }).pages[1].gpu[1].bytes)
  end)

  it("names the tolerance that would do", function()
    local needed =
      support.error_of(run, "astc", { tolerance = 0.1 }):match "is ([%d.]+), over the tolerance of 0.1"
    assert.equal(
      tonumber(needed),
      run("astc", { tolerance = tonumber(needed) }):report().memory.formats[2].error.worst_frame
    )
  end)

  it("holds alpha to the tolerance", function()
    local problem = support.error_of(run, "astc", { after = overwrite(68, flat(0, 0, 0, 245), 16) }, BLACK)
    contains(problem, "f1: in astc-4x4, the mean alpha error of its 196 visible pixels is 10.000")
  end)

  it("holds a mip level to the tolerance", function()
    local after = overwrite(68 + 16 * 36 + 4, flat(60, 60, 60, 255), 9) -- the page is 24x24
    contains(
      support.error_of(run, "astc", { pack = { mipmaps = 1 }, after = after }, BLACK),
      "at mip level 1"
    )
  end)

  it("fails on the faintest box, whatever the tolerance", function()
    local ring = { atlas.image(14, 14):fill(0, 0, 0, 255):fill(0, 0, 0, 0, 3, 3, 4, 4) }
    local with = { after = overwrite(68 + 16 * 5, flat(0, 0, 0, 1), 1), tolerance = 255 }
    contains(support.error_of(run, "astc", with, ring), "16 clear pixels show although no ink is near")
  end)

  it("is proved again when a later step changes its file", function()
    local steps = { atlas.pack {}, atlas.encode { gpu = "astc" }, atlas.verify { tolerance = 9 } }
    steps[4] = overwrite(68, flat(99, 0, 0, 255), 16)
    contains(support.error_of(support.job, BLACK, steps), "over the tolerance of 9")
    steps[4] = step(function(job)
      job.pages[1].gpu = { "astc" }
    end)
    contains(support.error_of(support.job, BLACK, steps), "job.pages[1].gpu must list")
  end)

  it("takes larger blocks, beside a lossy page", function()
    local job = run("astc", { encode = { block = "6x6", quality = 90 }, tolerance = 20 })
    textures.check_apart(job, 6)
    assert.equal("astc-6x6", support.map(job).pages[1].gpu[1].format)
    assert.equal(job.stats.atlas_px // 36 * 16, job:report().memory.formats[2].bytes)
  end)

  it("leaves out a data page, and gives a page that stands alone ASTC at its own size", function()
    local job = run("astc", { pack = { mipmaps = 1 } }, {
      { name = "data", image = packing.tile(8, 8), data = true },
      { name = "photo", image = textures.disc(41, 30, 1), alone = true },
    })
    local pages = support.map(job).pages
    assert.same({ 41, 30, "astc-4x4" }, { pages[2].width, pages[2].height, pages[2].gpu[1].format })
    assert.is_nil(pages[1].gpu)
    assert.equal(4 * 64, job:report().memory.formats[2].pages[1])
  end)

  it("warns of a page that ends inside a block of BC7", function()
    textures.need("bc7", pending)
    local job = run(
      { "bc7", "astc" },
      {},
      { { name = "photo", image = textures.disc(41, 30, 1), alone = true } }
    )
    contains(support.warnings(job)[1], "page 1 is 41x30", "no bc7 file")
    assert.equal(1, #support.map(job).pages[1].gpu)
  end)

  it("writes the same files on any number of threads, and reports their memory", function()
    local box, formats =
      support.sandbox(), atlas.codec.missing_encoder "bc7" and '"astc"' or '"astc", "bc7", "basis"'
    box:write("a.png", textures.disc(90, 70, 1):encode "png")
    local text = 'atlas.pipeline "t" { atlas.images "a.png", atlas.pack {}, atlas.encode { gpu = { %s } }, '
      .. "atlas.verify { tolerance = 9 } }"
    contains(box:script(text:format(formats), "--jobs", "1").out, "as astc-4x4", "6.6 kB in memory")
    assert.equal(0, box:script(text:format(formats), "--jobs", "3", "--out", "again").status)
    assert.equal(68 + 92 * 72, #box:read "out/t.astc.ktx")
    for _, name in ipairs(box:list "out") do
      assert.is_true(name:find "^%." ~= nil or box:read("out/" .. name) == box:read("again/" .. name))
    end
  end)
end)
