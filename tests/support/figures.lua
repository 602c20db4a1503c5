-- Figures, and questions about where they lie, for the specs of sheets and onion skins.
local atlas = require "atlasrun"
local support = require "support"

local figures = {}

-- An opaque, lopsided figure of random colours that fills its box, so that it fits itself in one way only.
function figures.figure(width, height, seed)
  local random = support.random(seed or 1)
  return support.image(width, height, function(x, y)
    if x < width * 0.6 or y >= height * 0.5 then
      return random(0, 255), random(0, 255), random(0, 255), 255
    end
  end)
end

function figures.block(width, height, r, g, b)
  return atlas.image(width, height):fill(r or 200, g or 200, b or 200, 255)
end

-- A figure of 40x100 that holds a sword of some length out to the right.
function figures.knight(sword)
  local image = atlas.image(40 + sword, 100):fill(200, 90, 40, 255, 0, 26, 28, 44)
  image:fill(228, 180, 150, 255, 3, 0, 22, 26):fill(200, 90, 40, 255, 28, 46, 12, 8)
  image:fill(50, 55, 90, 255, 2, 70, 9, 30):fill(50, 55, 90, 255, 17, 70, 9, 30)
  return image:fill(200, 200, 220, 255, 40, 48, sword, 4)
end

-- A clear image with each { image, x, y } laid on it.
function figures.sheet(width, height, parts)
  local sheet = atlas.image(width, height)
  for _, part in ipairs(parts) do
    sheet:composite(table.unpack(part))
  end
  return sheet
end

-- Images as the frames NAME/1... of one clip, added to a list for support.job.
function figures.clip(name, images, list)
  list = list or {}
  for index, image in ipairs(images) do
    list[#list + 1] =
      { name = name .. "/" .. index, clip = name, image = image:copy(), loop = images.loop or false }
  end
  return list
end

function figures.named(job, name)
  for _, frame in ipairs(job.frames) do
    if frame.name == name then
      return frame
    end
  end
  error("no frame is named " .. name)
end

function figures.names(frames)
  local names = {}
  for index, frame in ipairs(frames) do
    names[index] = frame.name
  end
  return names
end

function figures.cropped(image)
  return image:crop(image:ink_box())
end

-- The top-left corner of a frame's ink, from its pivot.
function figures.drawn_at(frame)
  local x, y = frame.image:ink_box()
  return { x - frame.pivot[1], y - frame.pivot[2] }
end

-- The same, from that of another frame.
function figures.offset(job, name, from)
  local a, b = figures.drawn_at(figures.named(job, from)), figures.drawn_at(figures.named(job, name))
  return { b[1] - a[1], b[2] - a[2] }
end

function figures.cell(frame)
  return { frame.image.width, frame.image.height, frame.pivot[1], frame.pivot[2] }
end

function figures.notes(job)
  return table.concat(support.notes(job), "\n") .. "\n"
end

return figures
