-- Holds the Lua library of the checkout that is named to its floors: `atlasrun tests/project/floors.lua FOLDER`.
local fs = require "atlasrun.native.fs"
local registry = require "atlasrun.stages"
local suggest = require "atlasrun.util.suggest"

-- From the top. A folder may require only its own files and those of the folders after it.
-- stylua: ignore
local FLOORS = {
  [""] = 0, cli = 1, incremental = 2, stages = 3, export = 3, footage = 4, api = 5, engine = 6, output = 7, model = 8,
  options = 9, context = 10, util = 11, native = 12,
}
local PUBLIC = { atlasrun = true, ["atlasrun.api"] = true, ["atlasrun.footage"] = true }

local root, problems = arg[1], {}

local function complain(...)
  problems[#problems + 1] = string.format(...)
end

local function lua_files(folder, found)
  for _, name in ipairs(fs.list(root .. "/" .. folder) or {}) do
    if name:find "%.lua$" then
      found[folder .. "/" .. name] = fs.read(("%s/%s/%s"):format(root, folder, name))
    else
      lua_files(folder .. "/" .. name, found)
    end
  end
  return found
end

-- Any string that names a module counts, wherever it stands, so that no way of writing `require` slips by.
local function modules_named_in(text)
  local named = {}
  for name in text:gsub("%-%-[^\n]*", ""):gmatch "[\"'](atlasrun%.[%w_.]+)[\"']" do
    named[name] = true
  end
  named.atlasrun = text:gsub("%-%-[^\n]*", ""):find "[^'] require%s*%(?\"atlasrun\"[^']" and true
  return suggest.keys(named)
end

local function folder_of(module)
  return module:match "^atlasrun%.([%w_]+)" or ""
end

local files, file_of, graph = lua_files("scripts/atlasrun", {}), {}, {}
for file in pairs(files) do
  file_of[file:match("^scripts/(.*)%.lua$"):gsub("/init$", ""):gsub("/", ".")] = file
end

for _, module in ipairs(suggest.keys(file_of)) do
  local file, folder = file_of[module], folder_of(module)
  local built_in = (folder == "stages" or folder == "export") and module ~= "atlasrun.stages"
  if not FLOORS[folder] or file == ("scripts/atlasrun/%s.lua"):format(folder) then
    complain("%s is on no floor", file)
  elseif module == "atlasrun." .. folder and registry.find(folder) then
    complain("%s hides the stage %s", file, folder)
  end
  graph[module] = {}
  for _, other in ipairs(modules_named_in(files[file])) do
    local below = FLOORS[folder_of(other)]
    if file_of[other] or folder_of(other) == "native" then
      table.insert(graph[module], other)
      if (below or 0) < (FLOORS[folder] or 0) then
        complain("%s requires %s, which is above it", file, other)
      elseif built_in and not PUBLIC[other] and (below ~= FLOORS[folder] or other == "atlasrun.stages") then
        complain("%s requires %s, which a user's stage may not", file, other)
      end
    end
  end
end

local states = {}
local function visit(module, trail)
  if states[module] == "open" then
    complain("a cycle: %s", trail:sub((trail:find(module .. " ", 1, true))) .. module)
  elseif not states[module] then
    states[module] = "open"
    for _, other in ipairs(graph[module] or {}) do
      visit(other, trail .. module .. " -> ")
    end
    states[module] = "done"
  end
end
for _, module in ipairs(suggest.keys(graph)) do
  visit(module, "")
end

local scripts = lua_files("pipelines", lua_files("examples", {}))
for _, file in ipairs(suggest.keys(scripts)) do
  for _, other in ipairs(modules_named_in(scripts[file])) do
    if other == "atlasrun.api" or not PUBLIC[other] and not registry.find(other:match "^atlasrun%.(.*)") then
      complain("%s requires %s, which is not public", file, other)
    end
  end
end

io.stderr:write(table.concat(problems, "\n"), problems[1] and "\n" or "")
os.exit(not problems[1])
