-- What the specs of pack share.
local assert = require "luassert"
local support = require "support"

local packing = {}

-- An opaque image that equals no other with another seed. `colors` limits it to so many, of that family.
function packing.tile(width, height, seed, colors, family)
  local random = support.random(seed or 1)
  return support.image(width, height, function()
    if colors then
      local index = random(0, colors - 1)
      return index * 37 % 256, index * 101 % 256, (family or 0) * 20 + 5, 255
    end
    return random(0, 255), random(0, 255), random(0, 255), 255
  end)
end

-- So many images of one colour each, with sides from `low` to `high`.
function packing.blocks(count, low, high, seed)
  local random, images = support.random(seed), {}
  for index = 1, count do
    images[index] =
      require("atlasrun").image(random(low, high), random(low, high)):fill(index % 256, index // 256, 9, 255)
  end
  return images
end

function packing.repeated(count, width, height)
  local images = {}
  for index = 1, count do
    images[index] = packing.tile(width, height, index)
  end
  return images
end

-- The pages' sizes as "64x64 32x32".
function packing.sizes(job)
  local sizes = {}
  for index, page in ipairs(job.pages) do
    sizes[index] = ("%dx%d"):format(page.image.width, page.image.height)
  end
  return table.concat(sizes, " ")
end

-- Asserts that every piece has its border to itself and on its page. Returns the share that they cover.
function packing.check(job)
  local rooms, covered = {}, 0
  for index, piece in ipairs(job.pieces) do
    local page, turned = job.pages[piece.page], piece.turn & 4 ~= 0
    local left, top = piece.page_x - page.border, piece.page_y - page.border
    local right = piece.page_x + (turned and piece.height or piece.width) + page.border
    local bottom = piece.page_y + (turned and piece.width or piece.height) + page.border
    assert(
      left >= 0 and top >= 0 and right <= page.image.width and bottom <= page.image.height,
      "off its page"
    )
    for _, other in ipairs(rooms) do
      if
        other[1] == page
        and left < other[4]
        and other[2] < right
        and top < other[5]
        and other[3] < bottom
      then
        error(("piece %d overlaps another"):format(index))
      end
    end
    rooms[index], covered = { page, left, top, right, bottom }, covered + (right - left) * (bottom - top)
  end
  return covered / job.stats.atlas_px
end

-- The pages that each frame is drawn from, as "1 1 2 1+2", with "-" for an empty frame.
function packing.pages_of(job)
  local words = {}
  for index, frame in ipairs(job.frames) do
    local pages, seen = {}, {}
    for _, draw in ipairs(frame.draws) do
      local page = job.pieces[draw.piece].page
      pages[#pages + 1], seen[page] = not seen[page] and page or nil, true
    end
    table.sort(pages)
    words[index] = pages[1] and table.concat(pages, "+") or "-"
  end
  return table.concat(words, " ")
end

return packing
