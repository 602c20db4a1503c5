-- One file of an existing atlas, in the form that every format is read into. Its methods check what the file says.
local atlas = require "atlasrun.api"

---@class atlasrun.old.Page
---@field image string? as the file names it
---@field width integer? if the file states it
---@field height integer?
---@field premultiplied boolean? likewise
---@field data boolean?
---@field guessed boolean? it was found by the name of the data
---@field path string set once it is found
---@field picture atlasrun.Image and this once it is loaded

---@class atlasrun.old.Draw a rectangle as it lies on its page, and where it goes in the cell
---@field page atlasrun.old.Page
---@field x integer
---@field y integer
---@field width integer
---@field height integer
---@field turn integer that sets it upright, as in the map
---@field left integer
---@field top integer

---@class atlasrun.old.Frame
---@field name string
---@field width integer of the cell
---@field height integer
---@field draws atlasrun.old.Draw[]
---@field fields table of the frame that it becomes, such as `pivot` and `slice`
---@field duration number?
---@field document atlasrun.old.Document

---@class atlasrun.old.Clip
---@field frames string[] their names
---@field durations number[]?
---@field loop boolean?
---@field events atlasrun.Events?
---@field joined boolean? several files have a part of it
---@field document atlasrun.old.Document

---@class atlasrun.old.Document
---@field path string
---@field format string as messages call it
---@field export string? the exporter that writes that format
---@field place string? the part that is being read, for messages
---@field pages atlasrun.old.Page[]
---@field frames atlasrun.old.Frame[]
---@field clips table<string, atlasrun.old.Clip>? nil if it says nothing of clips
---@field links string[] the other files of the atlas, as it names them
---@field scale number?
---@field is_own boolean? atlasrun exported it
---@field pivots_last boolean? a pivot holds for the rest of its clip
---@field warnings string[]
local Document = { CLOCKWISE = 6, ANTICLOCKWISE = 5, UPSIDE_DOWN = 3 }
Document.__index = Document

local FAR = 1 << 24

-- Files hold numbers such as 11.9999 and 0.001 for whole ones.
local ROUNDING = 0.01

---@param path string
---@return atlasrun.old.Document
function Document.new(path)
  return setmetatable({ path = path, pages = {}, frames = {}, links = {}, warnings = {} }, Document)
end

---@param value any from a file
---@return string # short, and harmless on a terminal
function Document.show(value)
  if type(value) == "string" then
    local short = #value > 80 and value:sub(1, 77):gsub("[\xc0-\xff][\x80-\xbf]*$", "") .. "..." or value
    return "'" .. short:gsub(utf8.len(short) and "%c" or "[%c\x80-\xff]", "?") .. "'"
  end
  return value == atlas.json.null and "null"
    or type(value) == "table" and "a list or an object"
    or tostring(value)
end

---@param text string the cause and the remedy
---@param ... any
---@return any never
function Document:fail(text, ...)
  local place = self.place and self.place .. ": " or ""
  return atlas.fail("%s: %s%s", atlas.path.show(self.path), place, text:format(...))
end

---@param what string
---@param value any
---@param wanted string
---@return any never
function Document:refuse(what, value, wanted)
  local cause = value == nil and "is missing" or ("must be %s, not %s"):format(wanted, Document.show(value))
  return self:fail("`%s` %s; correct it, or export the atlas again", what, cause)
end

---@param value any a number, or its text
---@param what string
---@param least number?
---@param most number?
---@return number
function Document:number(value, what, least, most)
  least, most = least or -FAR, most or FAR
  local number = tonumber(value)
  return number and number >= least and number <= most and number
    or self:refuse(what, value, ("a number from %d to %d"):format(least, most))
end

---@param value any
---@param what string
---@param least integer?
---@param most integer?
---@return integer
function Document:integer(value, what, least, most)
  local number = self:number(value, what, least, most)
  local whole = math.floor(number + 0.5)
  return math.abs(number - whole) <= ROUNDING and whole or self:refuse(what, value, "a whole number")
end

---@param value any
---@param what string
---@return boolean? # nil if it is absent
function Document:boolean(value, what)
  if value == nil or value == atlas.json.null then
    return nil
  end
  local word = type(value) ~= "table" and tostring(value):lower():match "^%s*(%w+)%s*$"
  return (word == "true" or word == "1")
    or not (word == "false" or word == "0") and self:refuse(what, value, "true or false")
end

---@param value any
---@param what string
---@return string
function Document:name(value, what)
  value = math.type(value) == "integer" and tostring(value) or value
  return atlas.text.is_name(value) and value or self:refuse(what, value, "a name in UTF-8")
end

---@param value any
---@param what string
---@return table
function Document:list(value, what)
  return type(value) == "table" and not getmetatable(value) and value or self:refuse(what, value, "a list")
end

---@param value any
---@param what string
---@return table
function Document:object(value, what)
  return type(value) == "table" and value[1] == nil and value or self:refuse(what, value, "an object")
end

---@param image any
---@param width any
---@param height any
---@return atlasrun.old.Page
function Document:add_page(image, width, height)
  local page = { image = image ~= nil and image ~= "" and self:name(image, "image") or nil }
  if width and height and tonumber(width) ~= 0 then
    page.width, page.height =
      self:integer(width, "the page's width", 1), self:integer(height, "the page's height", 1)
  end
  table.insert(self.pages, page)
  return page
end

---@param name string
---@param width integer
---@param height integer
---@param draws atlasrun.old.Draw[]
---@return atlasrun.old.Frame
function Document:add_frame(name, width, height, draws)
  local frame = { name = name, width = math.max(width, 1), height = math.max(height, 1), draws = {} }
  frame.fields, frame.document = {}, self
  for _, draw in ipairs(draws) do
    frame.draws[#frame.draws + 1] = draw.width > 0 and draw.height > 0 and draw or nil
  end
  if #self.frames == atlas.limits.frames then
    self:fail("it is over the limit of %d frames; split the atlas", atlas.limits.frames)
  end
  table.insert(self.frames, frame)
  return frame
end

---A draw from its upright size, which is how most formats give it.
---@param page atlasrun.old.Page
---@param rect integer[] {x, y, width, height}
---@param turn integer
---@param left integer
---@param top integer
---@return atlasrun.old.Draw
function Document.draw(page, rect, turn, left, top)
  local width, height = rect[3], rect[4]
  if turn & 4 ~= 0 then
    width, height = height, width
  end
  return {
    page = page,
    x = rect[1],
    y = rect[2],
    width = width,
    height = height,
    turn = turn,
    left = left,
    top = top,
  }
end

---@param name string
---@param clip table its fields; of two with one name, the first counts
function Document:add_clip(name, clip)
  self.clips, clip.document = self.clips or {}, self
  self.clips[name] = self.clips[name] or clip.frames[1] and clip
end

---@param frame atlasrun.old.Frame
---@param insets integer[] {left, top, right, bottom}
function Document:set_slice(frame, insets)
  local fits = insets[1] + insets[3] <= frame.width and insets[2] + insets[4] <= frame.height
  if not fits or math.min(table.unpack(insets)) < 0 then
    local text = "the nine-slice's insets {%s} do not fit its %dx%d cell; correct them"
    self:fail(text, table.concat(insets, ", "), frame.width, frame.height)
  end
  frame.fields.slice = insets
end

return Document
