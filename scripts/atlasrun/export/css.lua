-- A style sheet for <span data-atlas="bat" data-frame="flap/0001">, or data-clip="flap". Attributes can hold
-- any name, which classes cannot. The element is the cell, and its padding is what trim cut off.
local atlas = require "atlasrun.api"
local escape = require "atlasrun.export.shared.escape"
local sheets = require "atlasrun.export.shared.sheet"
local urls = require "atlasrun.export.shared.urls"

local COMMON = "display: inline-block; flex: none; box-sizing: border-box; background-repeat: no-repeat; "
  .. "background-origin: content-box; background-clip: content-box;"

---@class atlasrun.StyleSheet
---@field sheet atlasrun.Sheet
---@field owner string the atlas's selector
---@field images string[] each page as a value
---@field lines string[]

---@param style atlasrun.StyleSheet
---@param ... number in the atlas's pixels
---@return string # in CSS pixels
local function lengths(style, ...)
  local texts = {}
  for index, length in ipairs { ... } do
    texts[index] = escape.number(length / style.sheet.resolution) .. "px"
  end
  return table.concat(texts, " ")
end

---@param style atlasrun.StyleSheet
---@param sprite atlasrun.Sprite
---@param layers integer[] the pages that the element has as backgrounds; all but the sprite's get no size
---@return string
local function look_of(style, sprite, layers)
  local right, bottom =
    sprite.cell_width - sprite.left - sprite.width, sprite.cell_height - sprite.top - sprite.height
  local page, sizes = style.sheet.pages[sprite.page], {}
  for at, index in ipairs(layers) do
    sizes[at] = index == sprite.page and lengths(style, page.width, page.height) or "0"
  end
  return ("width: %s; height: %s; padding: %s; background-position: %s; background-size: %s; transform-origin: %s;"):format(
    lengths(style, sprite.cell_width),
    lengths(style, sprite.cell_height),
    lengths(style, sprite.top, right, bottom, sprite.left),
    lengths(style, -sprite.x, -sprite.y),
    table.concat(sizes, ", "),
    lengths(style, sprite.pivot[1], sprite.pivot[2])
  )
end

---@param style atlasrun.StyleSheet
---@param attribute string
---@param name string
---@param ... string declarations
local function add_rule(style, attribute, name, ...)
  local rule = ("%s[data-%s=%s] { %s }"):format(
    style.owner,
    attribute,
    escape.css_string(name),
    table.concat({ ... }, " ")
  )
  table.insert(style.lines, rule)
end

---The element holds all of the clip's pages from the start, so that the browser has each before it is due.
---@param style atlasrun.StyleSheet
---@param clip atlasrun.SheetClip
---@param name string of the keyframes
local function add_clip(style, clip, name)
  local lines, layers, images, seen = style.lines, {}, {}, {}
  for _, sprite in ipairs(clip.sprites) do
    if not seen[sprite.page] then
      seen[sprite.page], layers[#layers + 1], images[#images + 1] =
        true, sprite.page, style.images[sprite.page]
    end
  end
  lines[#lines + 1] = ""
  add_rule(
    style,
    "clip",
    clip.name,
    ("background-image: %s;"):format(table.concat(images, ", ")),
    look_of(style, clip.sprites[1], layers),
    ("animation: %s %sms step-end %s;"):format(
      name,
      escape.number(clip.duration),
      clip.loop and "infinite forwards" or "forwards"
    )
  )
  lines[#lines + 1] = ("@keyframes %s {"):format(name)
  local time = 0
  for at, sprite in ipairs(clip.sprites) do
    local share = escape.number(clip.duration > 0 and 100 * time / clip.duration or 0)
    lines[#lines + 1] = ("  %s%%%s { %s }"):format(
      share,
      at == #clip.sprites and ", 100%" or "",
      look_of(style, sprite, layers)
    )
    time = time + clip.durations[at]
  end
  lines[#lines + 1] = "}"
end

---`border-image` can slice only a whole picture, so the rule holds a copy of the frame.
---@param style atlasrun.StyleSheet
---@param sprite atlasrun.Sprite
---@param image atlasrun.Image
local function add_slice(style, sprite, image)
  local left, top, right, bottom = table.unpack(sprite.slice)
  local padding = sheets.padding(sprite) or sprite.slice --[[@as number[] ]]
  add_rule(
    style,
    "slice",
    sprite.name,
    ("border: 0 solid; padding: %s;"):format(lengths(style, padding[2], padding[3], padding[4], padding[1])),
    ('border-image: url("data:image/png;base64,%s")'):format(atlas.base64(image:encode "png")),
    ("%d %d %d %d fill / %s;"):format(top, right, bottom, left, lengths(style, top, right, bottom, left))
  )
end

atlas.exporter {
  name = "css",
  summary = "a style sheet with a rule for each frame, clip and nine-slice",
  options = { urls.OPTION },
  whole_frames = true,
  write = function(job, map, options)
    local sheet = sheets.of(job, map, "css")
    local owner, url_of = ("[data-atlas=%s]"):format(escape.css_string(sheet.name)), urls.of(job, options)
    local lines = {
      '@charset "UTF-8";',
      ("%s { %s }"):format(owner, COMMON),
      owner .. "[hidden] { display: none; }\n",
    }
    local style = { sheet = sheet, owner = owner, images = {}, lines = lines }
    for index, page in ipairs(sheet.pages) do
      style.images[index] = ("url(%s)"):format(escape.css_string(url_of(page.image)))
    end
    for index, sprite in ipairs(sheet.sprites) do
      local image = ("background-image: %s;"):format(style.images[sprite.page])
      add_rule(style, "frame", sprite.name, image, look_of(style, sprite, { sprite.page }))
      if sprite.slice then
        add_slice(style, sprite, job.frames[index].image)
      end
    end
    for index, clip in ipairs(sheet.clips) do
      add_clip(style, clip, ("atlas-%s-%d"):format(escape.css_name(job.name), index))
    end
    job:add_file(job.name .. ".css.css", table.concat(lines, "\n") .. "\n")
  end,
}
