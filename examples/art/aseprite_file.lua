-- Writes Aseprite files. Layers and frames count from 0, as they do in a file.
local ase = {}

---@param kind integer
---@param layout string for string.pack
---@param ... any
---@return string
function ase.chunk(kind, layout, ...)
  local content = ("<" .. layout):pack(...)
  return ("<I4I2"):pack(#content + 6, kind) .. content
end

---@param name string
---@param with { flags: integer?, kind: integer?, level: integer?, blend: integer?, opacity: integer?, tileset: integer? }?
---@return string
function ase.layer(name, with)
  with = with or {}
  local layout = "I2I2I2 xxxx I2Bxxx s2" .. (with.tileset and "I4" or "")
  local kind = with.kind or with.tileset and 2 or 0
  return ase.chunk(
    0x2004,
    layout,
    with.flags or 3,
    kind,
    with.level or 0,
    with.blend or 0,
    with.opacity or 255,
    name,
    with.tileset
  )
end

---@alias CelPlace { x: integer?, y: integer?, opacity: integer?, z: integer? }

---@param layer integer
---@param kind integer 0 is plain pixels, 1 a link, 2 compressed pixels and 3 tiles
---@param content string
---@param at CelPlace?
---@return string
function ase.cel(layer, kind, content, at)
  at = at or {}
  local layout = "I2 i2i2 B I2 i2 xxxxx c" .. #content
  return ase.chunk(0x2005, layout, layer, at.x or 0, at.y or 0, at.opacity or 255, kind, at.z or 0, content)
end

---@param layer integer
---@param image atlasrun.Image
---@param at CelPlace?
---@return string
function ase.image_cel(layer, image, at)
  return ase.cel(layer, 0, ("<I2I2"):pack(image.width, image.height) .. image:bytes(), at)
end

---@param list { [1]: string, [2]: integer, [3]: integer, direction: integer?, repeats: integer? }[] names and spans
---@return string
function ase.tags(list)
  local content = {}
  for index, tag in ipairs(list) do
    content[index] = ("<I2I2BI2 c10 s2"):pack(
      tag[2],
      tag[3],
      tag.direction or 0,
      tag.repeats or 0,
      "",
      tag[1]
    )
  end
  local joined = table.concat(content)
  return ase.chunk(0x2018, "I2 c8 c" .. #joined, #list, "", joined)
end

---@param name string
---@param keys { frame: integer?, box: integer[], center: integer[]?, pivot: integer[]? }[]
---@return string
function ase.slice(name, keys)
  local content = ""
  for _, key in ipairs(keys) do
    for _, numbers in ipairs { { key.frame or 0 }, key.box, key.center or {}, key.pivot or {} } do
      content = content .. ("<" .. ("i4"):rep(#numbers)):pack(table.unpack(numbers))
    end
  end
  local flags = (keys[1].center and 1 or 0) + (keys[1].pivot and 2 or 0)
  return ase.chunk(0x2022, "I4I4 xxxx s2 c" .. #content, #keys, flags, name, content)
end

---@param width integer
---@param height integer
---@param frames { [integer]: string, duration: integer? }[] the chunks of each
---@param with { depth: integer?, flags: integer?, clear: integer?, pixel: integer[]? }?
---@return string
function ase.file(width, height, frames, with)
  with = with or {}
  local parts, pixel = {}, with.pixel or { 1, 1 }
  for index, chunks in ipairs(frames) do
    local content = table.concat(chunks)
    local head = ("<I4I2I2I2xxI4"):pack(
      #content + 16,
      0xf1fa,
      math.min(#chunks, 0xffff),
      chunks.duration or 100,
      #chunks
    )
    parts[index] = head .. content
  end
  local body = table.concat(parts)
  return ("<I4I2 I2I2I2 I2I4I2"):pack(
    #body + 128,
    0xa5e0,
    #frames,
    width,
    height,
    with.depth or 32,
    with.flags or 1,
    100
  ) .. ("c8 B c5 BB c92"):pack("", with.clear or 0, "", pixel[1], pixel[2], "") .. body
end

return ase
