-- The XML of Sparrow and Starling.
local Document = require "atlasrun.stages.atlases.document"
local atlas = require "atlasrun.api"

local sparrow = {}

---Some packers write a comment before the declaration, which XML forbids and engines accept.
---@param text string
---@return string # with the same line numbers
local function declaration_first(text)
  local from = text:find "<%?xml%s" or 1
  local to = from > 1 and select(2, text:find("?>", from, true))
  return to and text:sub(from, to) .. text:sub(1, from - 1):gsub("^\xef\xbb\xbf", "") .. text:sub(to + 1)
    or text
end

---@param document atlasrun.old.Document
---@param given table<string, string>
local function read_frame(document, given)
  local rect = {}
  for at, field in ipairs { "x", "y", "width", "height" } do
    rect[at] = document:integer(given[field], field, 0)
  end
  local turn = document:boolean(given.rotated, "rotated") and Document.CLOCKWISE or 0
  if turn ~= 0 then -- this format gives the size as it is stored
    rect[3], rect[4] = rect[4], rect[3]
  end
  local width = document:integer(given.frameWidth or 0, "frameWidth", 0)
  local height = document:integer(given.frameHeight or 0, "frameHeight", 0)
  local left, top =
    -document:integer(given.frameX or 0, "frameX"), -document:integer(given.frameY or 0, "frameY")
  if width == 0 or height == 0 then
    width, height, left, top = rect[3], rect[4], 0, 0
  end
  local draw = Document.draw(document.pages[1], rect, turn, left, top)
  local frame = document:add_frame(document:name(given.name, "name"), width, height, { draw })
  if given.pivotX or given.pivotY then
    frame.fields.pivot =
      { document:number(given.pivotX or 0, "pivotX"), document:number(given.pivotY or 0, "pivotY") }
  end
end

---@param document atlasrun.old.Document
---@param text string
function sparrow.read(document, text)
  local elements, problem, line = atlas.xml.elements(declaration_first(text))
  elements = elements
    or document:fail(
      "line %d: it is not valid XML (%s); correct it, or export the atlas again",
      line,
      problem
    )
  local root = elements[1].attributes
  document.format, document.export, document.pivots_last = "Sparrow XML", "sparrow", true
  document:add_page(root.imagePath, root.width, root.height)
  document.scale = tonumber(root.scale)
  for _, element in ipairs(elements) do
    if element.name == "SubTexture" then
      document.place = ("line %d"):format(element.line)
      read_frame(document, element.attributes)
    end
  end
  if not document.frames[1] then
    document:fail "this XML has no <SubTexture>; export the atlas in the Sparrow or Starling format"
  end
end

return sparrow
