-- A temporary folder in which a spec runs the real binary.
local fs = require "atlasrun.native.fs"
local json = require "atlasrun.util.json"
local path = require "atlasrun.util.path"

local Sandbox = {}
Sandbox.__index = Sandbox

local sandbox = { binary = require("atlasrun.native.host").program }

function sandbox.quote(word)
  return "'" .. tostring(word):gsub("'", "'\\''") .. "'"
end

-- All sandboxes lie in one folder, which goes when the specs end.
local home = setmetatable({ count = 0 }, {
  __gc = function(self)
    if self.folder then
      os.execute(
        ("chmod -R u+rwx %s; rm -rf %s"):format(sandbox.quote(self.folder), sandbox.quote(self.folder))
      )
    end
  end,
})

function sandbox.new()
  home.folder, home.count = home.folder or path.real(assert(fs.temporary_folder())), home.count + 1
  local self = setmetatable({ folder = path.join(home.folder, tostring(home.count)) }, Sandbox)
  self.private = self.folder .. ".private"
  assert(fs.make_folder(self.folder))
  assert(fs.make_folder(self.private))
  return self
end

function Sandbox:path(name)
  return path.join(self.folder, name)
end

-- Writes text, or an image as PNG, making folders as needed.
function Sandbox:write(name, content)
  for slash in name:gmatch "()/" do
    fs.make_folder(self:path(name:sub(1, slash - 1)))
  end
  local file <close> = assert(io.open(self:path(name), "wb"))
  file:write(type(content) == "string" and content or content:encode "png")
  return self:path(name)
end

function Sandbox:read(name)
  return (fs.read(self:path(name)))
end

function Sandbox:json(name)
  return assert(json.decode(assert(fs.read(self:path(name)))))
end

function Sandbox:image(name)
  return require("atlasrun.native.codec").decode(assert(fs.read(self:path(name))))
end

-- Every file below a folder, hidden ones too, as a table from name to content.
function Sandbox:snapshot(folder, files, prefix)
  files, prefix = files or {}, prefix or ""
  for _, entry in ipairs(fs.list(self:path(folder)) or {}) do
    if fs.lstat(self:path(folder .. "/" .. entry)).type == "folder" then
      self:snapshot(folder .. "/" .. entry, files, prefix .. entry .. "/")
    else
      files[prefix .. entry] = self:read(folder .. "/" .. entry) or false
    end
  end
  return files
end

-- The sorted names of the files below a folder, without the hidden ones.
function Sandbox:list(folder)
  local names = {}
  for name in pairs(self:snapshot(folder)) do
    names[#names + 1] = not ("/" .. name):find "/%." and name or nil
  end
  table.sort(names)
  return names
end

-- Runs a shell command in the folder, where $ATLASRUN is the binary. Returns { status, out, err }.
function Sandbox:shell(command)
  local quote, private = sandbox.quote, self.private
  local line = ("cd %s && export ATLASRUN=%s TMPDIR=%s XDG_CACHE_HOME=%s && { %s\n} </dev/null >%s 2>%s"):format(
    quote(self.folder),
    quote(sandbox.binary),
    quote(private),
    quote(private),
    command,
    quote(private .. "/out"),
    quote(private .. "/err")
  )
  local _, how, status = os.execute(line)
  return {
    status = how == "signal" and 128 + status or status,
    out = fs.read(private .. "/out"),
    err = fs.read(private .. "/err"),
  }
end

-- Runs atlasrun with these arguments.
function Sandbox:run(...)
  local words = { ... }
  for index, word in ipairs(words) do
    words[index] = sandbox.quote(word)
  end
  return self:shell('"$ATLASRUN" ' .. table.concat(words, " "))
end

-- Writes script.lua, in which `atlas` is known from line 1 on, and runs it.
function Sandbox:script(text, ...)
  self:write("script.lua", 'local atlas = require "atlasrun"; ' .. text)
  return self:run("script.lua", ...)
end

return sandbox
