-- The nested boxes that MP4, MOV and AVIF are made of.
local boxes = {}

---@class atlasrun.footage.Box
---@field name string
---@field body integer
---@field ending integer
---@field whole boolean

---Goes through the boxes inside another, and stops after one that does not fit.
---@param file atlasrun.footage.File
---@param parent { body: integer, ending: integer }
---@return fun(): atlasrun.footage.Box?
function boxes.within(file, parent)
  local position = parent.body
  return function()
    if parent.ending - position < 8 then
      return nil
    end
    local size, name = file:unpack(position, ">I4c4")
    local header, room = 8, parent.ending - position
    if size == 1 then
      header, size = 16, file:unpack(position + 8, ">i8")
    elseif size == 0 then
      size = room
    end
    local whole, body = size >= header and size <= room, position + header
    position = whole and position + size or parent.ending
    return { name = name, body = body, ending = position, whole = whole }
  end
end

---@param file atlasrun.footage.File
---@param parent atlasrun.footage.Box
---@param name string
---@param ... string names further in
---@return atlasrun.footage.Box?
function boxes.find(file, parent, name, ...)
  for box in boxes.within(file, parent) do
    if box.name == name and box.whole then
      return ... == nil and box or boxes.find(file, box, ...)
    end
  end
  return nil
end

return boxes
