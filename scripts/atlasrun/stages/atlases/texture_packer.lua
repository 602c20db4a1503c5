-- The JSON that TexturePacker made usual: frames as a hash or an array, on one page or under `textures`, with what
-- PixiJS and Phaser add to it.
local Document = require "atlasrun.stages.atlases.document"
local aseprite = require "atlasrun.stages.atlases.aseprite_json"
local atlas = require "atlasrun.api"

local texture_packer = {}

---@param document atlasrun.old.Document
---@param value any
---@param what string
---@param least integer? for x and y
---@return integer[]
local function rect_of(document, value, what, least)
  local rect = document:object(value, what)
  return {
    document:integer(rect.x, what .. ".x", least),
    document:integer(rect.y, what .. ".y", least),
    document:integer(rect.w, what .. ".w", 0),
    document:integer(rect.h, what .. ".h", 0),
  }
end

---@param document atlasrun.old.Document
---@param frame atlasrun.old.Frame
---@param entry table
local function read_game_data(document, frame, entry)
  local pivot = entry.anchor or entry.pivot
  if pivot then
    document:object(pivot, "pivot")
    frame.fields.pivot = {
      document:number(pivot.x, "pivot.x", -500, 500) * frame.width,
      document:number(pivot.y, "pivot.y", -500, 500) * frame.height,
    }
  end
  if entry.borders then
    local insets = {}
    for at, side in ipairs { "left", "top", "right", "bottom" } do
      local inset = document:object(entry.borders, "borders")[side]
      if document.is_own and type(inset) == "number" then -- the export has them in PixiJS's units, not in pixels
        inset = math.floor(inset * (document.scale or 1) + 0.5)
      end
      insets[at] = document:integer(inset, "borders." .. side)
    end
    document:set_slice(frame, insets)
  elseif entry.scale9Borders and entry.scale9Enabled ~= false then
    local x, y, width, height = table.unpack(rect_of(document, entry.scale9Borders, "scale9Borders"))
    document:set_slice(frame, { x, y, frame.width - x - width, frame.height - y - height })
  end
  frame.duration = entry.duration and document:number(entry.duration, "duration", 0)
end

---@param document atlasrun.old.Document
---@param page atlasrun.old.Page
---@param name string
---@param entry table
local function read_frame(document, page, name, entry)
  if entry.vertices then
    document:fail 'it is packed as a polygon, which may overlap others; export the atlas again with the trim mode "Trim"'
  end
  local rect = rect_of(document, entry.frame, "frame", 0)
  local inside = entry.spriteSourceSize and rect_of(document, entry.spriteSourceSize, "spriteSourceSize")
  local padding = inside and document.format == aseprite.FORMAT and (rect[3] - inside[3]) // 2 or 0
  if padding > 0 and rect[4] - inside[4] == 2 * padding then -- Aseprite's inner padding
    rect = { rect[1] + padding, rect[2] + padding, inside[3], inside[4] }
  end
  local width, height, left, top = rect[3], rect[4], 0, 0
  if document:boolean(entry.trimmed, "trimmed") ~= false and (inside or entry.sourceSize) then
    local size = document:object(entry.sourceSize, "sourceSize")
    width, height = document:integer(size.w, "sourceSize.w", 0), document:integer(size.h, "sourceSize.h", 0)
    left, top = table.unpack(inside or { 0, 0 })
  end
  local turn = document:boolean(entry.rotated, "rotated") and Document.CLOCKWISE or 0
  local frame = document:add_frame(name, width, height, { Document.draw(page, rect, turn, left, top) })
  read_game_data(document, frame, entry)
end

---@param document atlasrun.old.Document
---@param given any
---@return { name: string, entry: table }[] # in the file's order
local function entries_of(document, given)
  local entries = {}
  if type(given) == "table" and given[1] ~= nil then
    for at, entry in ipairs(given) do
      document.place = ("entry %d of `frames`"):format(at)
      entries[at] = { name = document:object(entry, "frame").filename or entry.name, entry = entry }
    end
  else
    for at, name in ipairs(atlas.json.keys(document:object(given, "frames"))) do
      entries[at] = { name = name, entry = given[name] }
    end
  end
  return entries
end

---@param document atlasrun.old.Document
---@param facts table of the page
---@param frames any
local function read_page(document, facts, frames)
  local size = document:object(facts.size or {}, "size")
  local page = document:add_page(facts.image, size.w, size.h)
  page.premultiplied =
    document:boolean(facts.premultipliedAlpha or facts.premultiplyAlpha, "premultipliedAlpha")
  document.scale = tonumber(facts.scale)
  local entries = entries_of(document, frames)
  if document.format == aseprite.FORMAT then
    aseprite.name_frames(document, entries)
  end
  for _, item in ipairs(entries) do
    document.place = "frame " .. Document.show(item.name)
    read_frame(document, page, document:name(item.name, "filename"), document:object(item.entry, "frame"))
  end
  document.place = nil
end

---@param document atlasrun.old.Document
---@param name string
---@param given any a list of names, or that under `frames`, as the PixiJS export has it
local function read_pixi_clip(document, name, given)
  document.place = "animation " .. Document.show(name)
  given = type(given) == "table" and given.frames and given or { frames = given }
  local clip =
    { frames = {}, durations = given.durations and {}, loop = document:boolean(given.loop, "loop") }
  for at, frame in ipairs(document:list(given.frames, "frames")) do
    clip.frames[at] = document:name(frame, "frame")
    if clip.durations then
      clip.durations[at] = document:number(document:list(given.durations, "durations")[at], "duration", 0)
    end
  end
  document:add_clip(document:name(name, "name"), clip)
end

---@param document atlasrun.old.Document
---@param given table
local function read_phaser_clip(document, given)
  document.place = "animation " .. Document.show(given.key)
  local entries, clip = document:list(given.frames, "frames"), { frames = {}, durations = {} }
  local rate = given.frameRate and document:number(given.frameRate, "frameRate", 0)
  local usual = rate and rate > 0.001 and 1000 / rate
    or given.duration and document:number(given.duration, "duration", 0) / #entries
  for at, entry in ipairs(entries) do
    local own = document:number(document:object(entry, "frame").duration or 0, "duration", 0)
    clip.frames[at] = document:name(entry.frame, "frame")
    clip.durations[at] = own > 0 and own or usual or atlas.default_duration
  end
  clip.loop = given["repeat"] == -1
  -- The export puts the texture's key before the clip's name.
  local name, prefix = document:name(given.key, "key"), ("%s/"):format((entries[1] or {}).key)
  local prefixed = document.is_own and #name > #prefix and name:sub(1, #prefix) == prefix
  document:add_clip(prefixed and name:sub(#prefix + 1) or name, clip)
end

---Some packers write null for a field that they leave out.
---@param value table
local function drop_nulls(value)
  for key, entry in pairs(value) do
    if type(entry) == "table" then
      drop_nulls(entry)
    elseif entry == atlas.json.null and type(key) == "string" then
      value[key] = nil
    end
  end
end

---@param document atlasrun.old.Document
---@param root table
function texture_packer.read(document, root)
  drop_nulls(root)
  local meta = document:object(root.meta or {}, "meta")
  document.format = aseprite.wrote(meta) and aseprite.FORMAT or "TexturePacker JSON"
  document.is_own = meta.app == "atlasrun"
  document.export = (root.textures or not meta.image) and "phaser" or "pixi"
  for _, texture in ipairs(document:list(root.textures or {}, "textures")) do
    read_page(document, document:object(texture, "textures"), texture.frames)
  end
  if not root.textures then
    read_page(document, meta, root.frames)
  end
  for at, link in ipairs(document:list(meta.related_multi_packs or {}, "related_multi_packs")) do
    document.links[at] = document:name(link, "related_multi_packs")
  end
  if document.format == aseprite.FORMAT then
    return aseprite.read(document, meta)
  end
  document.clips = (root.clips or root.anims) and {}
  for _, field in ipairs { "clips", "animations" } do
    document.place = nil
    for _, name in ipairs(atlas.json.keys(document:object(root[field] or {}, field))) do
      read_pixi_clip(document, name, root[field][name])
    end
  end
  for _, given in ipairs(document:list(root.anims or {}, "anims")) do
    read_phaser_clip(document, document:object(given, "anims"))
  end
end

return texture_packer
