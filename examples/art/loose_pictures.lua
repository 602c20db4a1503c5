-- `atlasrun examples/art/loose_pictures.lua` makes onionskin.webp and sheets.webp in docs/images.
local atlas = require "atlasrun"

local MARGIN = 16

---@param images atlasrun.Image[]
---@param down boolean? one under another, and not side by side
---@return atlasrun.Image
local function arranged(images, down)
  local picture = atlas.image(1, 1)
  for index, image in ipairs(images) do
    local start = index == 1 and 0 or (down and picture.height or picture.width) + MARGIN
    local x, y = down and 0 or start, down and start or 0
    local right, bottom =
      math.max(x + image.width - picture.width, 0), math.max(y + image.height - picture.height, 0)
    picture = picture:padded(0, 0, right, bottom):paste(image, x, y)
  end
  return picture
end

---@param name string
---@param picture atlasrun.Image
local function save(name, picture)
  picture = picture:padded(MARGIN, MARGIN, MARGIN, MARGIN)
  picture:rectangle(0, 0, picture.width, picture.height, { color = "#101014", radius = 22, blend = "under" })
  local file <close> = assert(io.open(("../../docs/images/%s.webp"):format(name), "wb"))
  assert(file:write(picture:encode("webp", nil, 6)))
end

---@param job atlasrun.Job
---@return atlasrun.Image # of the gun's frames as they now stand
local function onion_skin(job)
  return atlas.codec.decode(job:fork({ atlas.onionskin { only = "gun/*", zoom = 3 } }):files()[1].bytes)
end

local blaster = atlas.pipeline "blaster" { write = false, atlas.images "../blaster" }
local before = onion_skin(blaster)
atlas.align {}(blaster)
local after = onion_skin(blaster)
atlas.pin { overlay = "flash/*", body = "gun/*" }(blaster)
local firing = blaster.clips.gun.frames[1].image:copy():composite(blaster.clips.flash.frames[2].image)
firing = firing:crop(assert(firing:ink_box()))
save("onionskin", arranged { before, after, firing:resized(3 * firing.width, 3 * firing.height, "nearest") })

local slime = atlas.pipeline "slime" { write = false, atlas.images "../sheets/slime.png" }
local sheet, cells = slime.frames[1].image:copy(), {}
for _, step in ipairs {
  atlas.key {},
  atlas.alpha_floor {},
  atlas.split { islands = true },
  atlas.align "world",
} do
  step(slime)
end
for index, frame in ipairs(slime.frames) do
  local cell = frame.image:padded(6, 6, 6, 10)
  cell:rectangle(0, 0, cell.width, cell.height, { color = "#34343c", radius = 8, blend = "under" })
  cells[index] = cell:circle(frame.pivot[1] + 6, frame.pivot[2] + 6, 3.5, "#ff5d73")
end
local rows = arranged({ arranged { table.unpack(cells, 1, 4) }, arranged { table.unpack(cells, 5) } }, true)
save("sheets", arranged { sheet, rows:padded(0, (sheet.height - rows.height) // 2, 0, 0) })
