-- What a run found in the world, in a form that can be held against the world later.
local fs = require "atlasrun.native.fs"
local host = require "atlasrun.native.host"
local native = require "atlasrun.native.incremental"
local path = require "atlasrun.util.path"

---@alias atlasrun.FactKind "path"|"link"|"library"|"output"|"program"|"variable"

---@class atlasrun.Fact
---@field kind atlasrun.FactKind
---@field name string an absolute path, or the name of a program or a variable
---@field value string empty if there is no such thing
---@field digest string? of a file's bytes, where its dates cannot vouch for them

local facts = {}

local getenv = os.getenv -- as it is before a script's calls are traced

-- In nanoseconds. A file's dates move in steps: the kernel's tick, or up to two seconds where they are round.
local FINE_STEP, COARSE_STEP, ROUND = 25000000, 3000000000, 10000000

---The date of the inode's last change gives away an edit whose `modified` was put back.
---@param status atlasrun.FileStatus?
---@return string
function facts.signature(status)
  return status and ("%s %d %d %d"):format(status.id, status.size, status.modified, status.changed) or ""
end

---Hidden files are no frames, and editors keep their own among them. Only atlasrun's lists count. What is no
---file has its type after a NUL, since a search may go into a folder where it passed a file by.
---@param folder string
---@return string # starts with "/", as no signature does
local function listing(folder)
  local names = {}
  for name, type in pairs(fs.entries(folder) or { ["."] = "folder" }) do
    if name:byte() ~= ("."):byte() or name == "." or name:find "%.atlasrun$" then
      local found = type == "link" and (fs.stat(path.join(folder, name)) or {}).type or type
      names[#names + 1] = found == "file" and name or name .. "\0" .. found
    end
  end
  table.sort(names)
  return "/" .. table.concat(names, "/")
end

---@param fact atlasrun.Fact
---@return boolean
function facts.is_listing(fact)
  return fact.kind == "path" and fact.value:sub(1, 1) == "/"
end

---@type table<atlasrun.FactKind, fun(name: string, status: atlasrun.FileStatus?): string>
local observers = {}

function observers.path(name, status)
  status = status or fs.stat(name)
  return status and status.type == "folder" and listing(name) or facts.signature(status)
end

function observers.link(name)
  return fs.link_target(name) or ""
end

function observers.library(name)
  return facts.signature((fs.stat(name)))
end

-- Outputs always have a digest, so they may be touched.
function observers.output(name)
  local status = fs.stat(name)
  return status and ("%s %s %d"):format(status.type, status.id, status.size) or ""
end

-- All of that name count, since the first may be a wrapper that runs a later one.
function observers.program(name)
  local found = {}
  for index, file in ipairs(native.programs(name)) do
    found[index] = facts.signature((fs.stat(file)))
  end
  return table.concat(found, ", ")
end

function observers.variable(name)
  local value = getenv(name)
  return value and native.digest(value) or "" -- it may be a secret
end

---Whether the file could be written again without its dates moving.
---@param status atlasrun.FileStatus
---@return boolean
local function is_fresh(status)
  return host.date() - status.changed < (status.changed % ROUND == 0 and COARSE_STEP or FINE_STEP)
end

---@param kind atlasrun.FactKind
---@param name string
---@param status atlasrun.FileStatus? of a path, if the caller has just asked for it
---@return atlasrun.Fact
function facts.observe(kind, name, status)
  status = status or kind == "path" and fs.stat(name) or nil
  local digest = status and status.type == "file" and is_fresh(status) and native.digest_file(name) or nil
  return { kind = kind, name = name, value = observers[kind](name, status), digest = digest }
end

---@param fact atlasrun.Fact
---@return boolean
function facts.holds(fact)
  return observers[fact.kind](fact.name) == fact.value
    and (not fact.digest or native.digest_file(fact.name) == fact.digest)
end

---@param list atlasrun.Fact[]
---@return atlasrun.Fact?
function facts.first_changed(list)
  for _, fact in ipairs(list) do
    if not facts.holds(fact) then
      return fact
    end
  end
end

---@param list atlasrun.Fact[]
---@return string[] # the files that the run wrote
function facts.outputs(list)
  local files = {}
  for _, fact in ipairs(list) do
    files[#files + 1] = fact.kind == "output" and fact.name or nil
  end
  return files
end

local FORMAT = "<s1s4s4s1"

---@param list atlasrun.Fact[]
---@return string
function facts.encode(list)
  local parts = {}
  for index, fact in ipairs(list) do
    parts[index] = FORMAT:pack(fact.kind, fact.name, fact.value, fact.digest or "")
  end
  return table.concat(parts)
end

---Raises an error if the bytes are cut short or damaged.
---@param bytes string
---@return atlasrun.Fact[]
function facts.decode(bytes)
  local list, at = {}, 1
  while at <= #bytes do
    local kind, name, value, digest, after = FORMAT:unpack(bytes, at)
    assert(observers[kind] and (kind == "variable" or not name:find "%z"), "not a fact")
    list[#list + 1] = { kind = kind, name = name, value = value, digest = digest ~= "" and digest or nil }
    at = after
  end
  return list
end

return facts
