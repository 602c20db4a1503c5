-- ffmpeg's log and packet list. A stand-in for the decoder plays back changed recordings of the real one.
local atlas = require "atlasrun"
local native = require "atlasrun.native.video"

local WORDS = {
  "[error] ",
  "[info] ",
  "Stream mapping:\n",
  "Picture size 9x9",
  "NOPTS",
  "gray7le",
  "yuv420p32le",
  "rgb24",
  "\27[0m",
  "F=0x4",
}
local TELLING = { "Duration", "Stream #0", "time_base", "pts:", "#tb", "^0," }

-- The real `expect` checks its layout before it finds that its decoder has ended.
local ended = assert(native.decoder { "/bin/true" })
ended:close()

local Playback = {}
Playback.__index = Playback

function Playback:line()
  return self.lines()
end

function Playback:expect(layout, ahead)
  local _, problem = pcall(ended.expect, ended, layout, ahead)
  assert(problem:find "the decoder has ended", problem)
  self.image = atlas.image(layout.width, layout.height)
end

function Playback:take(picture)
  picture:load(self.image)
  self.pictures = self.pictures - 1
  return self.pictures >= 0
end

function Playback:finish()
  return self.status, self.listing
end

function Playback:close() end

-- Most lines are of no account, so the changes go to those that are.
local function mutate(chance, text)
  for _ = 1, chance:int(1, 6) do
    local sign = chance:pick(TELLING)
    local pattern = sign == "^0," and "\n0,[^\n]*" or sign .. "[^\n]*"
    text = chance:replace(text, chance:one_in(8) and "\n[^\n]*" or pattern, function(line)
      return chance:one_in(8) and line:rep(chance:int(0, 2), "\n")
        or chance:one_in(3) and chance:mutate(line, WORDS)
        or chance:renumber(chance:renumber(line))
    end)
  end
  return text
end

return function(case)
  local chance, recording, name = case.chance, case:any_seed "log"
  local runs, started = {}, 0
  for log, listing in mutate(chance, recording):gmatch "([^\f\v]*)\f([^\v]*)" do
    runs[#runs + 1] = { log = log, listing = listing }
  end
  native.decoder = function(arguments)
    local decodes = table.concat(arguments, " "):find "rawvideo"
    started = started + (decodes and 1 or 0)
    local played = runs[decodes and math.min(started + 1, #runs) or 1] or { log = "", listing = "" }
    local status = chance:one_in(20) and chance:pick { 1, -9 } or 0
    local pictures = chance:one_in(20) and chance:int(0, 4) or math.huge
    return setmetatable(
      { lines = played.log:gmatch "[^\n]+", listing = played.listing, status = status, pictures = pictures },
      Playback
    )
  end
  local options = chance:pick {
    {},
    { count = 3 },
    { fps = 10, to = 0.2 },
    { from = 0.05, to = 0.1 },
    { from = 5 },
    { cycle = true },
  }
  options[1] = case:write(name, case:seed("container/" .. name))
  local read, job = case:parse("video", atlas.pipeline "log", { atlas.video(options), write = false })
  for _, clip in pairs(read and job.clips or {}) do
    for _, duration in ipairs(clip.durations) do
      case:expect(duration > 0 and duration < math.huge, "a frame has no sound duration")
    end
  end
end
