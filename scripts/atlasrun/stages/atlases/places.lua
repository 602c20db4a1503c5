-- Where the files are that an atlas names. A name reaches only the atlas's own folder and those below it.
local Document = require "atlasrun.stages.atlases.document"
local atlas = require "atlasrun.api"

local places = {}

local LONGEST_NAME = 1024

---A name may be a URL, or a path on the machine that wrote it, of which the last part is still good.
---@param name string
---@return string[] # relative, the likeliest first
local function readings_of(name)
  local decoded = name:gsub("[?#].*", ""):gsub("%%(%x%x)", function(code)
    return string.char(tonumber(code, 16))
  end)
  local list, fit = {}, {}
  for _, form in ipairs { name, decoded } do
    list[#list + 1] = form:gsub("\\", "/"):gsub("^%./", "")
  end
  list[3], list[4] = atlas.path.base(list[1]), atlas.path.base(list[2])
  for _, form in ipairs(list) do
    fit[#fit + 1] = not atlas.path.unfit_below(form) and not (form:find "^%a:" or form:find "%c") and form
      or nil
  end
  return fit
end

---@param document atlasrun.old.Document
---@param names string[]
---@return string?
local function first_of(document, names)
  local folder = document.path:sub(1, -#atlas.path.base(document.path) - 1)
  for _, name in ipairs(names) do
    if atlas.files.size(folder .. name) then
      return folder .. name
    end
  end
end

---@param document atlasrun.old.Document
---@param name string
---@return string?
function places.find(document, name)
  return #name <= LONGEST_NAME and first_of(document, readings_of(name)) or nil
end

---Engines are given the picture beside the data, so a wrong name for an only page goes unnoticed in many games.
---@param document atlasrun.old.Document
---@param page atlasrun.old.Page
---@return string
function places.page(document, page)
  local stem = atlas.path.stem(document.path)
  local found = page.image and places.find(document, page.image)
  page.guessed = not found
  return found
    or not document.pages[2] and first_of(document, { stem .. ".png", stem .. ".webp", stem .. ".jpg" })
    or document:fail(
      "%s; put %s in the same folder%s",
      page.image and ("its page %s is not in its folder"):format(Document.show(page.image))
        or "it names no page",
      page.image and "that picture" or stem .. ".png",
      document.pages[2] and "" or ", or give unpack the picture's path as `image`"
    )
end

return places
