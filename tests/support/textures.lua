-- What the specs of GPU formats and mipmaps share.
local atlas = require "atlasrun"
local support = require "support"

local textures = {}

-- A shaded disc with a soft rim and a hole, as smooth as painted art.
function textures.disc(width, height, hue)
  return support.image(width, height, function(x, y)
    local reach = math.sqrt(((x + 0.5) / width * 2 - 1) ^ 2 + ((y + 0.5) / height * 2 - 1) ^ 2)
    local alpha = math.min(1 - reach, reach - 0.3) * width * 128
    if alpha >= 1 then
      return (hue * 67) % 156 + 100 * x // width,
        230 - 120 * y // height,
        hue * 41 % 256,
        math.min(alpha, 255)
    end
  end)
end

function textures.discs(count)
  local images = {}
  for index = 1, count do
    images[index] = textures.disc(17 + 6 * index, 45 - 3 * index, index):padded(index, 2, 3, index % 3)
  end
  return images
end

-- Skips the spec if a format's encoder is absent. Give it Busted's `pending`.
function textures.need(format, pending)
  local missing = atlas.codec.missing_encoder(format)
  return missing and pending(missing)
end

-- Asserts that no square of that side holds two pieces or their borders.
function textures.check_apart(job, side)
  local owners = {}
  for index, piece in ipairs(job.pieces) do
    local page, turned = job.pages[piece.page], piece.turn & 4 ~= 0
    assert(page.image.width % side == 0 and page.image.height % side == 0, "a page ends inside a square")
    local right = piece.page_x + (turned and piece.height or piece.width) + page.border - 1
    local bottom = piece.page_y + (turned and piece.width or piece.height) + page.border - 1
    for y = (piece.page_y - page.border) // side, bottom // side do
      for x = (piece.page_x - page.border) // side, right // side do
        local key = table.concat({ piece.page, x, y }, " ")
        assert(not owners[key], "two pieces share a square")
        owners[key] = index
      end
    end
  end
end

return textures
