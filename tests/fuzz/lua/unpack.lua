-- The text formats of existing atlases, through to their frames.
local atlas = require "atlasrun"
local samples = require "stages.unpack.samples"

-- stylua: ignore
local WORDS = {
  "null", "true", "[]", "{}", '""', "-1", "1e99", "0.5", "\\u0000", "../", "%2e", ":", ",", "\n", "\n\n", "&#0;", "<!--",
  "<![CDATA[", '"frames"', '"animations": {"a": ["run_1"]},', '"clips": {"a": {"frames": ["up"], "durations": [1]}},',
  '"anims": [{"key": "a", "frames": [{"frame": "run_1"}]}],', "index: 1\n", "duration: 5\n", "pma: true\n",
}
local VALUES =
  { "null", "true", "false", "[]", "{}", "[[]]", '"a"', '""', "-1", "7", "0.5", "1e99", '{"x": 1}' }

-- Keeps JSON well-formed, so that the readers behind the parser are reached.
local function exchange_value(chance, text)
  return chance:replace(
    text,
    chance:pick { "%b{}", "%b[]", "%d+", '"[%w_.]+"', ": %b{}", ": %b[]" },
    function(old)
      return (tostring(old):match "^: " or "") .. chance:pick(VALUES)
    end
  )
end

return function(case)
  local chance = case.chance
  local name = chance:pick(atlas.text.keys(samples.texts))
  local text = samples.texts[name]
  text = name:find "json$" and not chance:one_in(3) and exchange_value(chance, text)
    or chance:mutate(text, WORDS)
  case:write("page.png", samples.page:encode "png")
  case:say(name, text)
  local done, problem =
    case:parse("unpack", atlas.pipeline "a", { write = false, atlas.unpack(case:write(name, text)) })
  case:expect(
    done or problem:find(name, 1, true) or problem:find "memory",
    "an error does not name the file",
    problem
  )
end
