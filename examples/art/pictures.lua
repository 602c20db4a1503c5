-- `atlasrun examples/art/pictures.lua` makes bat.webp, drawing.webp and download.webp in docs/images.
-- Run pipelines/download.lua first.
local atlas = require "atlasrun"
local shapes = require "shapes"

local GROUND, MARGIN = "#14171f", 16
local SHOWN = 4 -- the frame
local HUES = { 0xff5d73, 0xffb03b, 0xf4f06a, 0x6ee77a, 0x5cd6ff, 0x8f9bff, 0xf08cff }

---@param picture atlasrun.Image
---@param panel atlasrun.Image laid on a checker, with round corners
---@param x integer
---@param y integer
local function add_panel(picture, panel, x, y)
  local ground = atlas.image(panel.width, panel.height):map(function(_, _, _, _, column, row)
    local light = (column // 12 + row // 12) % 2 * 7
    return 37 + light, 41 + light, 53 + light, 255
  end)
  ground
    :composite(panel)
    :rectangle(0, 0, panel.width, panel.height, { color = "white", radius = 10, blend = "mask" })
  picture:composite(ground, x, y)
end

---@param picture atlasrun.Image
---@param x number
---@param y number
---@param dx number
---@param dy number (dx, dy) is where it points
local function add_arrow(picture, x, y, dx, dy)
  local function at(ahead, aside)
    return { x + dx * ahead - dy * aside, y + dy * ahead + dx * aside }
  end
  local ink = { color = GROUND, width = 4 }
  picture:circle(x, y, 27, GROUND):circle(x, y, 22, "#f2f4fa")
  picture
    :line(shapes.joined(at(-10, 0), at(9, 0)), ink)
    :line(shapes.joined(at(2, -8), at(10, 0), at(2, 8)), ink)
end

---@param width integer
---@param height integer
---@return atlasrun.Image
local function card(width, height)
  return atlas.image(width, height):rectangle(0, 0, width, height, { color = GROUND, radius = 22 })
end

---A frame of the clip, that frame keyed and diced, and the page with its pieces marked.
---@return atlasrun.Image
local function bat_picture()
  local source
  local keep_source = atlas.stage {
    name = "keep_source",
    run = function(job)
      source = job.frames[SHOWN].image:resized(640, 360)
    end,
  }
  local job = atlas.pipeline "bat" {
    write = false,
    atlas.video { "../bat/wingbeat.mp4" },
    keep_source {},
    atlas.key {},
    atlas.despill {},
    atlas.scale { height = 360 },
    atlas.alpha_floor {},
    atlas.trim {},
    atlas.dice { draws = 9 },
    atlas.pack { max_size = 1420 },
  }
  local keyed, page = job.frames[SHOWN].image:copy(), job.pages[1].image
  local scale = 720 / page.height
  local whole = page:resized(math.floor(page.width * scale), 720):padded(8, 8, 8, 8)
  local sheet = atlas.image(whole.width, whole.height):composite(whole, 0, 0, { opacity = 0.7 })
  for index, draw in ipairs(job.frames[SHOWN].draws) do
    local piece = job.pieces[draw.piece]
    local line = { color = shapes.ramp(HUES, (index - 1) / (#job.frames[SHOWN].draws - 1)), stroke = 2 }
    keyed:rectangle(draw.x + 1, draw.y + 1, piece.width - 2, piece.height - 2, line)
    line.stroke = 3
    local x, y = 8 + math.floor(piece.page_x * scale), 8 + math.floor(piece.page_y * scale)
    local width, height = math.ceil(piece.width * scale), math.ceil(piece.height * scale)
    sheet:paste(whole, x, y, x, y, width, height):rectangle(x, y, width, height, line)
  end
  local picture = card(640 + sheet.width + 3 * MARGIN, 720 + 3 * MARGIN)
  add_panel(picture, source, MARGIN, MARGIN)
  add_panel(picture, keyed, MARGIN, 360 + 2 * MARGIN)
  add_panel(picture, sheet, 640 + 2 * MARGIN, MARGIN)
  add_arrow(picture, 320 + MARGIN, 360 + 1.5 * MARGIN, 0, 1)
  add_arrow(picture, 640 + 1.5 * MARGIN, 600 + 2 * MARGIN, 1, 0)
  return picture
end

---The shapes, and below them the blends in the order of docs/drawing.md.
---@return atlasrun.Image
local function drawing_picture()
  local sheet = atlas.image(980, 290)
  sheet:circle(70, 75, 50, { radial = { 52, 55, 80 }, colors = { "#fff3c4", "#ff9a1c", "#8a2408" } })
  sheet:ellipse(210, 75, 56, 28, { color = "#5cd6ff", angle = -30, stroke = 8 })
  sheet:rectangle(
    300,
    30,
    100,
    90,
    { linear = { 300, 30, 400, 120 }, colors = { "#6ee77a", "#5cd6ff00" }, radius = 18 }
  )
  sheet:polygon({ 490, 22, 523, 122, 437, 60, 543, 60, 457, 122 }, "#ffd23c")
  sheet:line({ 585, 115, 610, 35, 675, 110, 585, 70, 675, 40 }, { color = "#ff5d73b0", width = 14 })
  sheet:composite(atlas.image(140, 150):circle(70, 75, 38, "#8f9bff"):blur(16), 700, 0)
  sheet:composite(
    atlas.image(12, 12):circle(6, 6, 5, { color = "#f08cff", antialias = false }):resized(120, 120, "nearest"),
    850,
    15
  )
  for index, blend in ipairs { "over", "under", "atop", "add", "multiply", "erase", "mask" } do
    local sample = atlas.image(140, 140):rectangle(20, 12, 72, 72, { color = "#3c9cf0", radius = 8 })
    sheet:composite(sample:circle(82, 76, 40, { color = "#ffa030", blend = blend }), 140 * (index - 1), 150)
  end
  local picture = card(sheet.width + 2 * MARGIN, sheet.height + 2 * MARGIN)
  add_panel(picture, sheet, MARGIN, MARGIN)
  return picture
end

---The files that pipelines/download.lua writes, and a loading bar with a stretch for each by its bytes.
---@return atlasrun.Image
local function download_picture()
  local codec, pages, total = atlas.codec, {}, 0
  local file <close> = assert(io.open "../../out/download.json", "run pipelines/download.lua first")
  for index, entry in ipairs(atlas.json.decode(file:read "a").pages) do
    local page <close> = assert(io.open("../../out/" .. entry.image, "rb"))
    local bytes = page:read "a"
    local has_palette = bytes:byte(26) == 3
    local color = codec.sniff(bytes) == "jpeg" and "#ffb03b" or has_palette and "#6ee77a" or "#5cd6ff"
    pages[index], total = { image = codec.decode(bytes), bytes = #bytes, color = color }, total + #bytes
  end
  local width, x, y, shelf, bar = 1180, MARGIN, MARGIN, 0, MARGIN
  local sheet = atlas.image(width, 2000)
  for _, page in ipairs(pages) do
    local panel = page.image:padded(8, 8, 8, 8)
    if x + panel.width + MARGIN > width then
      x, y, shelf = MARGIN, y + shelf + MARGIN, 0
    end
    add_panel(sheet, panel, x, y)
    sheet:rectangle(x, y, panel.width, panel.height, { color = page.color, stroke = 3, radius = 10 })
    x, shelf = x + panel.width + MARGIN, math.max(shelf, panel.height)
  end
  local picture = card(width, y + shelf + 3 * MARGIN + 14):composite(sheet)
  for _, page in ipairs(pages) do
    local length = page.bytes / total * (width - 2 * MARGIN - 3 * (#pages - 1))
    picture:rectangle(bar, picture.height - MARGIN - 20, length, 20, page.color)
    bar = bar + length + 3
  end
  return picture
end

for name, picture in pairs { bat = bat_picture(), drawing = drawing_picture(), download = download_picture() } do
  local file <close> = assert(io.open(("../../docs/images/%s.webp"):format(name), "wb"))
  assert(file:write(picture:encode("webp", name ~= "drawing" and 90 or nil, 6)))
end
