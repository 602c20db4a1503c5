-- --depfile: a run's inputs as a rule that both Make and Ninja read.
local fs = require "atlasrun.native.fs"
local host = require "atlasrun.native.host"
local native = require "atlasrun.native.incremental"
local path = require "atlasrun.util.path"
local stamp = require "atlasrun.incremental.stamp"

local depfile = {}

---@param name string
---@return string
local function escaped(name)
  return (name:gsub("[ #:]", "\\%0"):gsub("%$", "$$"):gsub("%c", "?"))
end

---Make and Ninja share no spelling for some characters, such as ' = % [ and the backslash.
---@param name string
---@return boolean
local function is_spellable(name)
  return not (name:find "[^A-Za-z0-9\x80-\xff+,/_.~(){}@! #$:-]" or name:find "^~" or name:find "[): ]$")
end

---A name that cannot be spelt is stood in for by a link in the cache. Should the link be missing, the target
---is made again, which is safe.
---@param file string
---@return string
local function input_name(file)
  local name = path.show(file)
  if is_spellable(name) then
    return escaped(name)
  end
  local link = ("%s/%s.link"):format(stamp.folder() or path.start, native.digest(file))
  if fs.real_path(link) ~= fs.real_path(file) then
    fs.remove(link)
    fs.symlink(file, link)
  end
  return escaped(link)
end

---Build tools match a target by its spelling: that of --out, or else the way from the working folder.
---@param file string
---@param settings atlasrun.Settings
---@return string
local function target_name(file, settings)
  local below = settings.out and path.below(file, settings.out)
  if below then
    return escaped((settings.typed_out:gsub("/*$", "/", 1) .. below):gsub("^%./", ""))
  end
  local folder, up = path.start, ""
  while not path.below(file, folder) do
    folder, up = path.folder(folder), up .. "../"
  end
  return escaped(up .. path.below(file, folder))
end

---Each input also gets an empty rule, so that deleting it runs the script and does not stop Make.
---@param settings atlasrun.Settings
---@param targets string[] absolute; with none, the depfile names itself
---@param list atlasrun.Fact[]
---@return string
function depfile.text(settings, targets, list)
  local made, inputs = {}, {}
  for index, target in ipairs(targets[1] and targets or { settings.depfile }) do
    made[index] = target_name(target, settings)
  end
  for _, fact in ipairs(list) do
    inputs[#inputs + 1] = fact.kind == "path" and fact.value ~= "" and input_name(fact.name) or nil
  end
  inputs[#inputs + 1] = host.program and input_name(host.program)
  return ("%s: \\\n  %s\n\n%s:\n"):format(
    table.concat(made, " "),
    table.concat(inputs, " \\\n  "),
    table.concat(inputs, ":\n")
  )
end

return depfile
