-- Sparrow and Starling XML: one file for each page. Its readers disagree about rotation, so it has none.
local atlas = require "atlasrun.api"
local escape = require "atlasrun.export.shared.escape"
local sheets = require "atlasrun.export.shared.sheet"

---@param sprite atlasrun.Sprite
---@return string
local function element_of(sprite)
  local trimmed = sprite.width ~= sprite.cell_width or sprite.height ~= sprite.cell_height
  local cell = ' frameX="%d" frameY="%d" frameWidth="%d" frameHeight="%d"'
  return ('  <SubTexture name="%s"'):format(escape.markup(sprite.name))
    .. (' x="%d" y="%d" width="%d" height="%d"'):format(sprite.x, sprite.y, sprite.width, sprite.height)
    .. (trimmed and cell:format(-sprite.left, -sprite.top, sprite.cell_width, sprite.cell_height) or "")
    .. (' pivotX="%s" pivotY="%s"/>'):format(escape.number(sprite.pivot[1]), escape.number(sprite.pivot[2]))
end

atlas.exporter {
  name = "sparrow",
  summary = "Sparrow and Starling XML",
  whole_frames = true,
  options = {
    {
      name = "trim",
      type = "boolean",
      default = false,
      help = "let `trim` cut the frames; Phaser 3.60 to 3.90 draw such frames in the wrong place",
    },
  },
  constraints = function(options)
    return { whole_cells = not options.trim }
  end,
  check_name = function(kind, name)
    local forbidden = name:find "[\1-\8\11\12\14-\31]" or name:find "\xef\xbf[\xbe\xbf]"
    return kind ~= "clip" and forbidden and "XML has no way to write one of its characters" or nil
  end,
  write = function(job, map, options)
    if not options.trim and job:has_run "trim" then
      job:note(
        "sparrow: the frames are not trimmed, as Phaser 3 would misplace them; for other readers, "
          .. "export { sparrow = { trim = true } } takes less memory"
      )
    end
    local sheet = sheets.of(job, map, "sparrow")
    sheets.fill_empty_frames(job, sheet)
    for index, page in ipairs(sheet.pages) do
      local lines = {
        '<?xml version="1.0" encoding="UTF-8"?>',
        ('<TextureAtlas imagePath="%s" width="%d" height="%d">'):format(
          escape.markup(page.image),
          page.width,
          page.height
        ),
      }
      for _, sprite in ipairs(page.sprites) do
        lines[#lines + 1] = element_of(sprite)
      end
      lines[#lines + 1] = "</TextureAtlas>\n"
      job:add_file(
        ("%s%s.sparrow.xml"):format(job.name, sheet.pages[2] and "-" .. index or ""),
        table.concat(lines, "\n")
      )
    end
  end,
}
