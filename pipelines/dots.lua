-- 60 stages of a dot that grows and changes colour, as one strip. Open out/dots.html to see hundreds of them.
local atlas = require "atlasrun"
package.path = "../examples/?.lua;" .. package.path
local web_page = require "web_page"

---@param image atlasrun.Image
---@param index integer
local function dot(image, index)
  local t = (index - 1) / 59
  local radius = 3 + 25 * t
  local color = { 30 + 225 * math.min(1, 1.4 * t), 170 - 470 * t * (1 - t), 255 - 215 * t * t }
  local light = { 30 - 0.35 * radius, 30 - 0.4 * radius, 1.4 * radius }
  image:circle(30, 30, radius, color)
  image:circle(30, 30, radius, { radial = light, colors = { "#fffa", "#fff0", "#0035" }, blend = "atop" })
end

local dots = atlas.draw { dot, clip = "grow", count = 60, size = { 60, 60 }, fps = 60 }

local packed = atlas.pipeline "dots-packed" {
  write = false,

  dots,
  atlas.trim {},
  atlas.pack {},
  atlas.encode { format = "png" },
}

local strip = atlas.pipeline "dots" {
  out = "../out",
  border = 0, -- each cell has its own clear rim

  dots,
  atlas.pack { layout = "grid", columns = 60, max_size = 4096 },
  atlas.encode { format = "png" },
  atlas.verify {},
  web_page { "../examples/dots/template.html" },
}

local before, after = strip.stats, packed.stats
strip:note(
  ("trimming and packing would save %.0f%% of the memory: %d px against %d, and %d bytes against %d"):format(
    100 - 100 * after.atlas_px / before.atlas_px,
    after.atlas_px,
    before.atlas_px,
    after.file_bytes,
    before.file_bytes
  )
)
