-- Globs, natural order, and names in paths and in JSON, each held to what must be true of any text.
local glob = require "atlasrun.util.glob"
local json = require "atlasrun.util.json"
local natural = require "atlasrun.util.natural"
local path = require "atlasrun.util.path"

local NAMES = { "walk/0001", "Walk_02", "f1", "f02", "f10", "a[1]", "歩く/3", "a.b.png", "é", "x/../y" }
local PATTERNS = { "walk/*", "*a*a*a*b", "f?", "[a-c]*", "[!a-c]", "[]]", "[^-]", "*[0-9]", "[歩-走]*" }

local function check_glob(case, name)
  local pattern = case.chance:text(PATTERNS)
  case:say("glob", pattern, name)
  glob.has_wildcard(pattern)
  glob.matcher(pattern)(name)
  case:expect(glob.matcher(name)(name), "a name does not match itself")
  if utf8.len(name) and not name:find "[*?[]" then
    local cut = utf8.offset(name, case.chance:int(1, utf8.len(name) + 1))
    case:expect(glob.matcher(name:sub(1, cut - 1) .. "*" .. name:sub(cut))(name), "* does not match nothing")
    case:expect(glob.matcher(("?"):rep(utf8.len(name)))(name), "? does not match each character")
    case:expect(not glob.matcher(name .. "?")(name), "? matches nothing")
  end
end

local function check_order(case, names)
  local shuffled = {}
  for _, name in ipairs(names) do
    table.insert(shuffled, case.chance:int(1, #shuffled + 1), name)
  end
  case:say("natural.sort", names)
  local same = table.concat(natural.sort(names), "\n") == table.concat(natural.sort(shuffled), "\n")
  case:expect(same, "natural order depends on the order given")
  local stem, low = names[1]:gsub("%d+$", ""), case.chance:int(0, 1 << case.chance:int(1, 60))
  local first = stem .. ("0"):rep(case.chance:int(0, 30)) .. low
  local sorted = natural.sort { stem .. low + case.chance:int(1, 1000), first }
  case:expect(sorted[1] == first, "numbers are not in order of value")
end

return function(case)
  local names = case.chance:list(1, 8, function()
    return case.chance:text(NAMES)
  end)
  local name = names[1]
  check_glob(case, name)
  check_order(case, names)
  if not path.unfit_below(name) then
    case:expect(
      path.below(path.absolute(name, "/out"), "/out") == name,
      "a name that is fit leaves its folder"
    )
    case:expect(json.decode(json.encode { name })[1] == name, "a name does not come back from JSON")
  end
end
