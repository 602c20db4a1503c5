-- The script that `atlasrun init` writes, as it grows. File names appear in it only as string literals.
local fs = require "atlasrun.native.fs"
local glob = require "atlasrun.util.glob"
local native_text = require "atlasrun.native.text"
local path = require "atlasrun.util.path"

---@class atlasrun.starter.Draft
---@field out string where the script will write, which is no input
---@field summary string what the input is
---@field warnings string[]
---@field steps string[] the code of those in use, without "atlas."
---@field private folder string the script's
---@field private lines string[]
local Draft = {}
Draft.__index = Draft

local COMMENT_COLUMN = 46

---@param value string
---@return string
function Draft.literal(value)
  local escaped = value:gsub('["\\]', "\\%0"):gsub(utf8.len(value) and "%c" or "[%c\x80-\xff]", function(byte)
    return ("\\x%02x"):format(byte:byte())
  end)
  return '"' .. escaped .. '"'
end

---@param file string
---@return string # fit to name a pipeline, a clip and a script
function Draft.name_of(file)
  while not fs.stat(file) and glob.has_wildcard(file) do
    file = path.folder(file)
  end
  local name =
    native_text.composed((fs.stat(file) or {}).type == "folder" and path.base(file) or path.stem(file))
  name = (utf8.len(name) and name or name:gsub("[\x80-\xff]", "_")):gsub("%c", "_"):gsub("^%.+", "")
  return name == "" and "atlas" or name
end

---@param folder string
---@param out string
---@return atlasrun.starter.Draft
function Draft.new(folder, out)
  return setmetatable({ folder = folder, out = out, lines = {}, steps = {}, warnings = {} }, Draft)
end

---Relative where the file and the script have a project in common, so that it can be moved as a whole.
---@param file string
---@return string # a literal
function Draft:way_to(file)
  local up, folder = "", self.folder
  for _ = 0, 2 do
    if file == folder then
      return Draft.literal(up == "" and "." or up:sub(1, -2))
    elseif not path.is_root(folder) and path.below(file, folder) then
      return Draft.literal(up .. path.below(file, folder))
    end
    folder, up = path.folder(folder), up .. "../"
  end
  return Draft.literal(file)
end

---@param used any otherwise the step is only offered, as a comment
---@param code string without "atlas."
---@param comment string? never a user's text
function Draft:add(used, code, comment)
  local line, lines = (used and "  " or "  -- ") .. "atlas." .. code .. ",", self.lines
  self.steps[#self.steps + 1] = used and code or nil
  if comment and #line > COMMENT_COLUMN then
    lines[#lines + 1], comment = "  -- " .. comment, nil
  end
  lines[#lines + 1] = line .. (comment and (" "):rep(COMMENT_COLUMN - #line) .. " -- " .. comment or "")
end

function Draft:add_gap()
  table.insert(self.lines, "")
end

---@param format string
---@param ... any
function Draft:warn(format, ...)
  table.insert(self.warnings, format:format(...))
end

---@param name string the pipeline's
---@return string
function Draft:text(name)
  return table.concat({
    "-- " .. self.summary:gsub("^%l", string.upper) .. ".",
    "-- `atlasrun help STAGE` lists a stage's options.",
    'local atlas = require "atlasrun"',
    "",
    ("atlas.pipeline %s {"):format(Draft.literal(name)),
    ("  out = %s,"):format(self:way_to(self.out)),
    "",
    table.concat(self.lines, "\n"),
    "}\n",
  }, "\n")
end

return Draft
