-- The names and clips of the frames that are cut from a sheet.
local atlas = require "atlasrun.api"

local naming = {}

---@param options table
---@return string?
function naming.check(options)
  for _, option in ipairs { "names", "clips" } do
    local seen = {}
    for index, name in ipairs(options[option] or {}) do
      if type(name) ~= "string" or not atlas.text.is_name(name) then
        return ("entry %d of `%s` must be plain UTF-8 text that is not empty, not %s"):format(
          index,
          option,
          atlas.text.show(name)
        )
      elseif seen[name] and option == "names" then
        return ("`names` has %s twice; give each frame a name of its own"):format(atlas.text.show(name))
      end
      seen[name] = true
    end
    if options[option] and not options[option][1] then
      return ("`%s` is empty; leave it out"):format(option)
    end
  end
  if options.clip and not atlas.text.is_name(options.clip) then
    return "`clip` must be plain UTF-8 text that is not empty"
  elseif
    not naming.is_animated(options) and (options.clip or options.clips or options.fps or options.loop ~= nil)
  then
    return "animated = false makes single sprites; leave out `clip`, `clips`, `fps` and `loop`"
  end
end

---Named frames are single sprites, unless the script says how they play.
---@param options table
---@return boolean
function naming.is_animated(options)
  if options.animated ~= nil then
    return options.animated
  end
  return not options.names or (options.clip or options.clips or options.fps or options.loop) ~= nil
end

---@param sheet atlasrun.Frame
---@param cells atlasrun.Cell[]
---@param options table
---@return boolean # whether the empty cells have names too
local function check_counts(sheet, cells, options)
  local inked, rows, names = 0, cells[#cells].row, options.names
  for _, cell in ipairs(cells) do
    inked = inked + (cell.empty and 0 or 1)
  end
  if names and #names ~= #cells and #names ~= inked then
    local text = "%s has %s with ink, but `names` has %d; give one for each, row by row"
      .. (options.islands and ", or the right `count`" or "")
    atlas.fail(text, sheet.name, atlas.text.counted(inked, "cells"), #names)
  elseif options.clips and #options.clips ~= rows then
    local text = "%s has %s, but `clips` has %d; give one for each row, and repeat it for a clip of two rows"
    atlas.fail(text, sheet.name, atlas.text.counted(rows, "rows"), #options.clips)
  end
  return names ~= nil and #names == #cells
end

---Gives a `name` to each cell that becomes a frame, and a `clip` to those that play.
---@param sheet atlasrun.Frame
---@param cells atlasrun.Cell[]
---@param options table
---@param prefix string keeps the names of several sheets apart
function naming.apply(sheet, cells, options, prefix)
  local names_all, named, lengths, row_ends = check_counts(sheet, cells, options), 0, {}, {}
  for index, cell in ipairs(cells) do
    row_ends[cell.row] = not cell.empty and index or row_ends[cell.row]
  end
  for index, cell in ipairs(cells) do
    local clip = options.clips and prefix .. options.clips[cell.row]
    local name = ("%s/%04d"):format(sheet.name, index)
    local is_spare = cell.empty
      and (options.names and not names_all or clip and index > (row_ends[cell.row] or 0))
    if options.names and (names_all or not cell.empty) then
      named = named + 1
      name = prefix .. options.names[named]
    elseif clip and not is_spare then
      lengths[clip] = (lengths[clip] or 0) + 1
      name = ("%s/%04d"):format(clip, lengths[clip])
    end
    cell.name = not (is_spare or cell.empty and options.empty == "drop") and name or nil
    cell.clip = naming.is_animated(options) and (clip or options.clip or sheet.name) or nil
  end
end

return naming
