-- The stamp of the last run. Whatever it holds may cost a run, and nothing more.
local facts = require "atlasrun.incremental.facts"
local fs = require "atlasrun.native.fs"
local native = require "atlasrun.native.incremental"
local stamp = require "atlasrun.incremental.stamp"

local SETTINGS = { script = "bat.lua", arguments = {}, overrides = {} }
local KINDS = { "path", "link", "library", "output", "program", "variable" }

return function(case)
  local chance, list = case.chance, {}
  case:write("input", "input")
  for index, kind in ipairs(KINDS) do
    list[index] = facts.observe(kind, "input")
    list[index].value = "the same on a replay"
  end
  stamp.write(
    SETTINGS,
    { facts = list, report = "{}", targets = { "out/bat.json" }, warnings = { "careful" } }
  )
  local file = require("atlasrun.incremental.cache_folder").files()[1].path
  local bytes = assert(fs.read(file))
  if chance:one_in(4) then
    bytes = chance:mutate(bytes)
  else -- past the checksum and the key
    local _, start = ("s1"):unpack(bytes)
    local _, after = ("<s4"):unpack(bytes, start)
    local body = bytes:sub(start, after - 1) .. chance:mutate(bytes:sub(after), KINDS)
    bytes = ("s1"):pack(native.digest(body)) .. body
  end
  assert(fs.remove(file) and fs.create(file, bytes))
  local read, last = case:parse("stamp.read", stamp.read, SETTINGS)
  case:expect(read, "a damaged stamp stops a run")
  for _, fact in ipairs(read and last and last.facts or {}) do
    if not fact.name:find "/" then -- any other may lie outside the case's folder
      case:parse("facts.holds", facts.holds, fact)
    end
  end
  fs.remove(file)
end
