-- A style sheet for <span data-atlas="bat" data-frame="flap/0001">, or data-clip="flap". Attributes can hold
-- any name, which classes cannot. The element is the cell, and its padding is what trim cut off.
local atlas = require "atlasrun.api"
local escape = require "atlasrun.export.shared.escape"
local sheets = require "atlasrun.export.shared.sheet"

local COMMON = "display: inline-block; box-sizing: border-box; background-repeat: no-repeat; "
  .. "background-origin: content-box; background-clip: content-box;"

---@param sprite atlasrun.Sprite
---@param sheet atlasrun.Sheet
---@return string
local function look_of(sprite, sheet)
  local right, bottom =
    sprite.cell_width - sprite.left - sprite.width, sprite.cell_height - sprite.top - sprite.height
  local image = ("url(%s)"):format(escape.css_string(escape.url(sheet.pages[sprite.page].image)))
  return ("width: %dpx; height: %dpx; "):format(sprite.cell_width, sprite.cell_height)
    .. ("padding: %dpx %dpx %dpx %dpx; "):format(sprite.top, right, bottom, sprite.left)
    .. ("background-image: %s; background-position: %dpx %dpx; "):format(image, -sprite.x, -sprite.y)
    .. ("transform-origin: %spx %spx;"):format(escape.number(sprite.pivot[1]), escape.number(sprite.pivot[2]))
end

---@param lines string[]
---@param clip atlasrun.SheetClip
---@param sheet atlasrun.Sheet
---@param owner string the atlas's selector
---@param name string of the keyframes
local function add_clip(lines, clip, sheet, owner, name)
  lines[#lines + 1] = ("\n%s[data-clip=%s] { %s animation: %s %sms step-end %s; }"):format(
    owner,
    escape.css_string(clip.name),
    look_of(clip.sprites[1], sheet),
    name,
    escape.number(clip.duration),
    clip.loop and "infinite forwards" or "forwards"
  )
  lines[#lines + 1] = ("@keyframes %s {"):format(name)
  local time = 0
  for at, sprite in ipairs(clip.sprites) do
    local share = escape.number(clip.duration > 0 and 100 * time / clip.duration or 0)
    lines[#lines + 1] = ("  %s%%%s { %s }"):format(
      share,
      at == #clip.sprites and ", 100%" or "",
      look_of(sprite, sheet)
    )
    time = time + clip.durations[at]
  end
  lines[#lines + 1] = "}"
end

atlas.exporter {
  name = "css",
  whole_frames = true,
  write = function(job, map)
    local sheet, owner = sheets.of(job, map, "css"), ("[data-atlas=%s]"):format(escape.css_string(job.name))
    local lines = { '@charset "UTF-8";', ("%s { %s }\n"):format(owner, COMMON) }
    for _, sprite in ipairs(sheet.sprites) do
      lines[#lines + 1] = ("%s[data-frame=%s] { %s }"):format(
        owner,
        escape.css_string(sprite.name),
        look_of(sprite, sheet)
      )
    end
    for index, clip in ipairs(sheet.clips) do
      add_clip(lines, clip, sheet, owner, ("atlas-%s-%d"):format(escape.css_name(job.name), index))
    end
    job:add_file(job.name .. ".css.css", table.concat(lines, "\n") .. "\n")
  end,
}
