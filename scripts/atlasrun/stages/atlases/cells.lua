-- The pages of an existing atlas, and its frames put together from them.
local Document = require "atlasrun.stages.atlases.document"
local atlas = require "atlasrun.api"
local footage = require "atlasrun.footage"
local places = require "atlasrun.stages.atlases.places"

---@class atlasrun.old.Cost
---@field pages integer
---@field memory integer bytes, decoded
---@field files integer bytes
---@field doubtful boolean? the pages look premultiplied, and the atlas does not say

local cells = {}

---@param document atlasrun.old.Document
---@param page atlasrun.old.Page
local function check_size(document, page)
  local picture = page.picture
  if page.width and (page.width ~= picture.width or page.height ~= picture.height) then
    local text = "it is made for a page of %dx%d, and %s is %dx%d; use the picture that was exported with it, "
      .. "or correct the size"
    document:fail(text, page.width, page.height, atlas.path.show(page.path), picture.width, picture.height)
  end
end

---Some straight art, such as dark smoke, cannot be told from a product, so looks alone change no pixel.
---@param pages atlasrun.old.Page[]
---@param wish string
---@return boolean # whether the pages that say nothing look premultiplied
local function straighten(pages, wish)
  local unknown, premultiplied = {}, {}
  for _, page in ipairs(pages) do
    local said = page.premultiplied
    if page.data or wish ~= "auto" then
      said = not page.data and wish == "premultiplied"
    end
    table.insert(said and premultiplied or said == nil and unknown or {}, page.picture)
  end
  footage.unpremultiply(premultiplied)
  return footage.is_premultiplied(unknown)
end

---Finds and loads the pages.
---@param old atlasrun.old.Atlas
---@param options { image: string?, alpha: string?, color: string? }
---@return atlasrun.old.Cost
function cells.load(old, options)
  local cost, loaded, pages = { pages = 0, memory = 0, files = 0 }, {}, {}
  if options.image and (old.documents[2] or old.documents[1].pages[2]) then
    old.documents[1]:fail "the atlas has several pages, and `image` names one; leave it out, and put them beside this file"
  end
  for _, document in ipairs(old.documents) do
    for _, page in ipairs(document.pages) do
      page.path = options.image or places.page(document, page)
      if not loaded[page.path] then
        local picture = atlas.codec.load({ page.path }, page.data and "stored" or options.color)[1]
        loaded[page.path], pages[#pages + 1] = picture, page
        cost.pages, cost.memory = cost.pages + 1, cost.memory + 4 * picture.width * picture.height
        cost.files = cost.files + (atlas.files.size(page.path) or 0)
      end
      page.picture = loaded[page.path]
      check_size(document, page)
    end
  end
  cost.doubtful = straighten(pages, options.alpha or "auto")
  return cost
end

---@param frame atlasrun.old.Frame
---@param x integer how far the cell's old corner has moved
---@param y integer
---@param width integer
---@param height integer
local function grow(frame, x, y, width, height)
  local fields, right, bottom = frame.fields, width - frame.width - x, height - frame.height - y
  fields.pivot = fields.pivot or { frame.width / 2, frame.height / 2 }
  for _, named in ipairs { { fields.pivot }, fields.boxes or {}, fields.points or {} } do
    for _, shape in pairs(named) do
      shape[1], shape[2] = shape[1] + x, shape[2] + y
    end
  end
  for at, more in ipairs(fields.slice and { x, y, right, bottom } or {}) do
    fields.slice[at] = fields.slice[at] + more
  end
  for _, draw in ipairs(frame.draws) do
    draw.left, draw.top = draw.left + x, draw.top + y
  end
  frame.width, frame.height = width, height
end

---Checks a frame against its pages. Engines draw what reaches beyond a cell, so such a cell grows.
---@param frame atlasrun.old.Frame
---@return boolean grown
function cells.fit(frame)
  local left, top, right, bottom = 0, 0, frame.width, frame.height
  for _, draw in ipairs(frame.draws) do
    local picture, turned = draw.page.picture, draw.turn & 4 ~= 0
    if draw.x + draw.width > picture.width or draw.y + draw.height > picture.height then
      frame.document:fail(
        "frame %s is %dx%d at %d, %d, which reaches outside %s (%dx%d); use the picture that was exported with it",
        Document.show(frame.name),
        draw.width,
        draw.height,
        draw.x,
        draw.y,
        atlas.path.show(draw.page.path),
        picture.width,
        picture.height
      )
    end
    left, right =
      math.min(left, draw.left), math.max(right, draw.left + (turned and draw.height or draw.width))
    top, bottom = math.min(top, draw.top), math.max(bottom, draw.top + (turned and draw.width or draw.height))
  end
  local width, height = right - left, bottom - top
  if math.max(width, height) > atlas.limits.side or width * height > atlas.limits.pixels then
    local text = "frame %s has a cell of %dx%d, over the limit of %d a side or %d in all; correct its size"
    frame.document:fail(
      text,
      Document.show(frame.name),
      width,
      height,
      atlas.limits.side,
      atlas.limits.pixels
    )
  elseif width == frame.width and height == frame.height then
    return false
  end
  grow(frame, -left, -top, width, height)
  return true
end

---@param frame atlasrun.old.Frame that has been fitted
---@return atlasrun.Image
function cells.image(frame)
  local image = atlas.image(frame.width, frame.height)
  for _, draw in ipairs(frame.draws) do
    image:paste(draw.page.picture, draw.left, draw.top, draw.x, draw.y, draw.width, draw.height, draw.turn)
  end
  return image
end

return cells
