-- The manifest and the journal in `out`, which a run must get past whatever they hold, with no harm outside.
local fs = require "atlasrun.native.fs"
local journal = require "atlasrun.output.journal"
local json = require "atlasrun.util.json"
local manifest = require "atlasrun.output.manifest"
local output = require "atlasrun.output"

-- `out` lies deeper than any record may climb, so that a broken guard still could not leave the case's folder.
local ABOVE, MOST_CLIMBS = "1/2/3/4/", 4
-- stylua: ignore
local VALUES = {
  '"a.png"', '"old/b.png"', '"old"', '"../kept"', '"link/kept"', '"link"', '"link/empty"', '"../empty"', '"/kept"', '"."', '""',
  '"a.png/c"', '".bat.atlasrun"', '".atlasrun-done"', '"a\\u0000"', "null", "true", "7", "1.5", "[]", "{}", "[[]]",
  '"' .. ("d/"):rep(2100) .. 'e"', ("["):rep(1100),
}

local function mutate(chance, text)
  for _ = 1, chance:int(0, 2) do
    text = chance:replace(
      text,
      chance:pick { '"[%w/]+%.png"', '"[%w/]+%.png"', '"old"', "%b[]", "%b{}", "%w+" },
      function()
        return chance:pick(VALUES)
      end
    )
  end
  text = chance:one_in(3) and chance:mutate(text, VALUES) or text
  return select(2, text:gsub("%.%.", "")) + select(2, text:gsub("\\u", "")) <= MOST_CLIMBS and text or ""
end

return function(case)
  local chance, above = case.chance, case.folder .. "/" .. ABOVE
  local function write(name, bytes)
    case:say("write", name, bytes)
    case:write(ABOVE .. "out/" .. name, bytes)
  end
  for _, name in ipairs { "a.png", "old/b.png", "mine.txt", ".atlasrun-7-1.old", "old/.atlasrun-7-2.new" } do
    write(name, "old")
  end
  local kept = case:write(ABOVE .. "kept", "kept")
  assert(fs.make_folder(above .. "empty") and fs.symlink("..", above .. "out/link"))
  write(
    manifest.name(chance:pick { "bat", "bat", "other" }),
    mutate(chance, manifest.encode { "a.png", "old/b.png" })
  )
  if not chance:one_in(3) then
    local changes = {
      { name = "a.png", fresh = false, was = chance:one_in(3) and "A.png" or nil },
      { name = "old/b.png", fresh = true },
    }
    write(
      journal.PREFIX .. chance:pick(journal.PHASES),
      mutate(chance, json.encode { token = 7, changes = changes, folders = { "old" } })
    )
  end
  local result =
    { name = "bat", out = above .. "out", write = true, added = { { name = "a.png", bytes = "new" } } }
  local written, problem = case:parse("output.write", output.write, { result }, {}, {})
  local is_anothers = not written and tostring(problem):find "pipeline 'other' wrote it"
  case:expect(
    is_anothers or written and fs.read(above .. "out/a.png") == "new",
    "a damaged record stops a run",
    tostring(problem)
  )
  case:expect(fs.read(kept) == "kept" and fs.stat(above .. "empty"), "something outside `out` is lost")
  case:expect(fs.read(above .. "out/mine.txt") == "old", "a file that no record lists is lost")
end
