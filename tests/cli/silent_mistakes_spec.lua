local support = require "support"

local contains = support.contains

local SCRIPT = [[
local job = atlas.pipeline "p" {
  atlas.draw { size = 8, count = 4, clip = "a", function(image) image:fill(1, 2, 3, 255) end },
  %s,
  atlas.pack {}, atlas.encode { format = "png" }, %s
}
%s]]

local function run(step, last, after, ...)
  return support.sandbox():script(SCRIPT:format(step or "{}", last or "", after or ""), "--quiet", ...)
end

local function edit(code)
  return ('atlas.stage { name = "edit", run = function(job) %s end } {}'):format(code)
end

describe("a mistake that Lua lets pass is an error at its line:", function()
  for step, remedy in pairs {
    [edit "job.clips.a.frames[3] = nil"] = "hole at 3",
    [edit "job.frames[2] = nil"] = "hole at 2",
    [edit 'job.name = "q"'] = "job.name cannot be set",
    [edit "job.write = false"] = "beside its steps",
    [edit "job.boder = 2"] = "did you mean 'border'?",
    [edit "job.border = -1"] = "from 0 to 64",
    [edit "job.clips.a.fps = 5"] = "atlas.clip { NAME, fps = N }",
    [edit 'job.clips.a.loop = "false"'] = "did you mean false?",
    [edit "job.frames[1].duration = 9"] = "durations[i]",
    [edit 'job.frames[1].clip = "b"'] = "job.clips[NAME].frames",
    [edit "job.frames[1].pivto = { 1, 1 }"] = "did you mean 'pivot'?",
    [edit "job.frames[1].data = { 1 }"] = "true or false",
    ["atlas.scale { factor = 2, filter = nearest }"] = 'did you mean filter = "nearest"?',
    ["atlas.scale { factor = 2,\n filter = nearest -- crisp\n}"] = 'did you mean filter = "nearest"?',
    ['atlas.scale({ factor = 2 }, { filter = "nearest" })'] = "one table",
    ["atlas.dice { draws = 3, gap = 2 }"] = "only with 'band'",
  } do
    it(step, function()
      local result = run(step)
      assert.equal(2, result.status)
      contains(result.err, "script.lua:3: ", remedy)
    end)
  end

  it("a misspelt last step, and a setting on the library", function()
    contains(run(nil, "verfy").err, "script.lua:1: ", "'verfy' has no value")
    contains(run(nil, nil, "atlas.border = 0").err, "script.lua:6: ", "beside its steps")
  end)

  it("a setting without --set, unless it stands after --", function()
    contains(run(nil, nil, nil, "p:pack.max_size=64").err, "did you mean --set p:pack.max_size=64?")
    assert.equal(0, run(nil, nil, nil, "a.b=1", "--", "pack.max_size=64").status)
  end)
end)

describe("what does nothing gets a warning:", function()
  for warning, parts in pairs {
    ["script.lua:3: this scale step is never run"] = { edit "atlas.scale { factor = 2 }" },
    ["script.lua:6: this export step is never run"] = { false, false, 'atlas.export "pixi"' },
    ['matches "nope/*" in `only`'] = { 'atlas.pivot { "top", only = { "a/*", "nope/*" } }' },
    ['matches "nope" in `only`'] = { 'atlas.trim { only = { "a/*", "nope" } }' },
    ["edited after the pipeline had ended"] = { false, false, "job.clips.a.loop = false" },
  } do
    it(warning, function()
      local result = run(table.unpack(parts))
      assert.equal(0, result.status)
      contains(result.err, warning)
    end)
  end

  it("a script that runs no pipeline, and prints nothing", function()
    contains(support.sandbox():script("local function main() end").err, "ran no pipeline")
    assert.equal("", support.sandbox():script("print(1)").err)
  end)
end)

it("what a script may mean passes in silence", function()
  local result = run(
    "atlas.scale { factor = FACTOR or 2 }, " .. edit "job.mine, job.frames[1].flip = { tag = unset }, true",
    "not DEBUG and atlas.verify {}",
    "local spare = { atlas.trim {},\n atlas.dice {} }\nlocal _ = select(1, atlas.bleed {}), job.frames[1].pivot\n"
      .. 'job.clips.a.loop = false\natlas.verify {} (job)\natlas.helper = print\njob:add_file("x", "")'
  )
  assert.same({ 0, "" }, { result.status, result.err })
end)
