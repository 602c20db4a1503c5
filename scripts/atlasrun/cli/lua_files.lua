-- Loads a user's Lua files, and explains those that are not what Lua expects.
local console = require "atlasrun.context.console"
local dependencies = require "atlasrun.context.dependencies"
local errors = require "atlasrun.util.errors"
local fs = require "atlasrun.native.fs"
local path = require "atlasrun.util.path"
local script_text = require "atlasrun.context.script_text"

local source = {}

-- Patterns for Lua's syntax errors, which name the symptom, each with the likely remedy.
local HINTS = {
  { "<\\226>", 'use plain quotes (") and dashes' },
  { "<\\194>", "retype the line, which may hold a no-break space" },
  { "<\\[12]%d%d>", "only strings and comments may hold letters beyond ASCII" },
  { "^'}' expected.* near '?[%w_\"'{]", "did you leave out a comma before that?" },
  { "^invalid escape sequence", "write a path with / between its folders" },
}

---@param file string
---@param text string
local function check_text(file, text)
  if text:find "^\xff\xfe" or text:find "^\xfe\xff" or text:find "^[ -~]%z[ -~]%z" then
    errors.raise_at(nil, "%s is saved as UTF-16; save it as UTF-8", path.show(file))
  elseif text:find "%z" or text:find "^\27" then
    local remedy = "for a video or a folder, `atlasrun init` writes one"
    errors.raise_at(nil, "%s is not a Lua script; %s", path.show(file), remedy)
  end
end

---Text in a Windows code page is harmless in comments, which is so if Lua compiles the same without it.
---@param file string
---@param text string
---@param chunk function? nil if it does not compile
local function check_encoding(file, text, chunk)
  if utf8.len(text) then
    return
  end
  local without = text:gsub("[\x80-\xff]+", function(bytes)
    return not utf8.len(bytes) and "?" or nil
  end)
  local plain = load(without, "", "t")
  if not (chunk and plain and string.dump(plain, true) == string.dump(chunk, true)) then
    console.warn(
      ("%s is not saved as UTF-8, so its letters beyond ASCII are misread; save it as UTF-8"):format(
        path.show(file)
      )
    )
  end
end

---@param file string
---@param message string Lua's
---@return any never
local function refuse_syntax(file, message)
  local line, what = message:match ":(%d+): (.*)$"
  local where = path.show(file) .. (line and ":" .. line or "")
  for _, hint in ipairs(HINTS) do
    if what and what:find(hint[1]) then
      errors.raise_at(where, "%s; %s", what, hint[2])
    end
  end
  return errors.raise_at(where, "%s", what or message)
end

---Source only: a damaged binary chunk could crash the host.
---@param file string absolute
---@return function
function source.load(file)
  dependencies.add("path", file)
  local text, problem = fs.read(file)
  if not text then
    return errors.raise_at(nil, "cannot read %s: %s", path.show(file), problem)
  end
  check_text(file, text)
  text = text:gsub("^\xef\xbb\xbf", ""):gsub("^#![^\r\n]*", "")
  script_text.add("@" .. path.show(file), text)
  local chunk, syntax = load(text, "@" .. path.show(file), "t")
  check_encoding(file, text, chunk)
  return chunk or refuse_syntax(file, tostring(syntax))
end

return source
