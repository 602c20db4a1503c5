-- A video file, open for reading its container's structure. Whatever goes wrong is a fault that names it.
local errors = require "atlasrun.util.errors"
local fs = require "atlasrun.native.fs"
local show = require("atlasrun.util.path").show

---@class atlasrun.footage.File
---@field path string
---@field name string for messages
---@field size integer
---@field private handle file*
local File = {}
File.__index = File

---@param path string
---@return atlasrun.footage.File
function File.open(path)
  if (fs.stat(path) or {}).type == "folder" then
    errors.raise(
      "%s is a folder, not a video; name a file in it, or read its pictures with `images`",
      show(path)
    )
  end
  local readable, cause = fs.read(path, 1) -- this refuses a named pipe, on which io.open would hang
  local handle = readable and io.open(path, "rb")
  if not handle then
    errors.raise("%s: %s", show(path), cause or "it cannot be opened; run again")
  end
  return setmetatable(
    { path = path, name = show(path), size = assert(handle):seek "end", handle = handle },
    File
  )
end

function File:__close()
  self.handle:close()
end

---@param cause string
function File:refuse(cause)
  errors.raise("%s: %s", self.name, cause)
end

---@param what string
function File:damaged(what)
  self:refuse(("the video is damaged (%s); export or copy it again"):format(what))
end

function File:still()
  self:refuse "this is a still image, not a video; read it with `images`"
end

function File:truncated()
  self:refuse(("the video is truncated: it ends after %d bytes; export or copy it again"):format(self.size))
end

---@param position integer an offset that the file must reach
function File:need(position)
  if position > self.size then
    self:truncated()
  end
end

---@param position integer
---@param count integer
---@return string bytes fewer at the file's end
function File:peek(position, count)
  return self.handle:seek("set", position) and self.handle:read(count) or ""
end

---@param position integer
---@param format string of fixed size, as for `string.unpack`
---@return any ...
function File:unpack(position, format)
  local bytes = self:peek(position, format:packsize())
  if #bytes < format:packsize() then
    self:truncated()
  end
  return format:unpack(bytes)
end

return File
