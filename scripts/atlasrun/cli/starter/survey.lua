-- What `atlasrun init` finds out about an input. Whether a stage suits it is settled by trying that stage.
local atlas = require "atlasrun.api"
local codec = require "atlasrun.native.codec"
local console = require "atlasrun.context.console"
local glob = require "atlasrun.util.glob"
local footage = require "atlasrun.footage"
local fs = require "atlasrun.native.fs"
local looks = require "atlasrun.cli.starter.looks"
local natural = require "atlasrun.util.natural"
local path = require "atlasrun.util.path"
local settings = require "atlasrun.context.settings"
local picture_files = require "atlasrun.api.picture_files"
local text = require "atlasrun.native.text"

---@class atlasrun.starter.Source
---@field stage "video"|"images"
---@field path string absolute
---@field clip string?
---@field to number? seconds; where a long video is cut short
---@field duration number?
---@field frames integer?

---@class atlasrun.starter.Findings
---@field sources atlasrun.starter.Source[]
---@field frames integer
---@field width integer of the largest frame, or of a sheet's cell
---@field height integer
---@field uneven boolean? the frames differ in size
---@field backdrop integer? the shade that `key` measured, as 0xrrggbb
---@field alpha boolean it came with pixels that are not solid
---@field pixel_art boolean
---@field grid { columns: integer, rows: integer }? it is a sheet
---@field islands boolean? it is a sheet whose figures sit off any grid
---@field passed_over string[]? videos that lie beside the pictures

local survey = { TALL = 480, HEIGHT = 360 }

-- A first run should end in seconds, so a video is cut short at about this many pixels of ink.
local MOST_INK, SAMPLES, MOST_TRIED = 40e6, 5, 96
local VIDEOS = { mp4 = true, m4v = true, mov = true, webm = true, mkv = true, avi = true, gif = true }

---@param file string
---@return string # fit to name a pipeline, a clip and a script
function survey.name_of(file)
  while not fs.stat(file) and glob.has_wildcard(file) do
    file = path.folder(file)
  end
  local name = text.composed((fs.stat(file) or {}).type == "folder" and path.base(file) or path.stem(file))
  name = (utf8.len(name) and name or name:gsub("[\x80-\xff]", "_")):gsub("%c", "_"):gsub("^%.+", "")
  return name == "" and "atlas" or name
end

---@param out string
---@param make_steps fun(): table
---@return atlasrun.Job? job nil if the steps fail
local function rehearse(out, make_steps)
  local quiet, warn = settings.quiet, console.warn
  settings.quiet = true
  console.warn = function() end ---@diagnostic disable-line: duplicate-set-field
  local done, outcome = pcall(function()
    return atlas.pipeline "init" { out = out, write = false, make_steps() }
  end)
  settings.quiet, console.warn = quiet, warn
  return done and outcome or nil
end

---@param images atlasrun.Image[]
---@return atlasrun.Step
local function given(images)
  return atlas.stage {
    name = "samples",
    phase = "source",
    run = function(job)
      for index, image in ipairs(images) do
        job:add_frame { name = tostring(index), image = image:copy() }
      end
    end,
  } {}
end

---@param file string
---@return boolean
local function is_still(file)
  local probe = codec.probe({ file })[1]
  return (probe.format or probe.foreign) ~= nil and not probe.is_video
end

---@param folder string
---@return string[]
local function videos_in(folder)
  local files = {}
  for _, name in ipairs(natural.sort(fs.list(folder) or {})) do
    local is_video = VIDEOS[(name:match "^[^.].*%.(%w+)$" or ""):lower()]
    files[#files + 1] = is_video and path.join(folder, name) or nil
  end
  return files
end

---@param findings atlasrun.starter.Findings
---@param size { width: integer, height: integer }
local function take_size(findings, size)
  local differs = size.width ~= findings.width or size.height ~= findings.height
  findings.uneven = findings.uneven or findings.width > 0 and differs
  findings.width, findings.height =
    math.max(findings.width, size.width), math.max(findings.height, size.height)
end

---@param findings atlasrun.starter.Findings
---@param files string[]
---@return atlasrun.Image[] samples
local function add_videos(findings, files)
  local samples, taken = {}, {}
  for index, file in ipairs(files) do
    local video, clip = footage.describe(file), survey.name_of(file)
    clip = taken[clip] and ("%s-%d"):format(clip, index) or clip
    findings.sources[index], taken[clip] =
      { stage = "video", path = file, clip = clip, duration = video.duration, frames = video.frames }, true
    findings.frames = findings.frames + video.frames
    take_size(findings, video)
    samples[#samples + 1] = index <= SAMPLES and footage.frame(file, video.duration / 2) or nil
  end
  return samples
end

---@param findings atlasrun.starter.Findings
---@param input string
---@param files atlasrun.PictureFile[]
---@return atlasrun.Image[] samples
local function add_pictures(findings, input, files)
  local samples, count = {}, math.min(SAMPLES, #files)
  findings.sources[1], findings.frames = { stage = "images", path = input }, #files
  for _, file in ipairs(files) do
    take_size(findings, file)
  end
  for index = 1, count do
    samples[index] = atlas.load_image(files[(2 * index - 1) * #files // (2 * count) + 1].path)
  end
  return samples
end

---@param findings atlasrun.starter.Findings
---@param input string
---@param out string
---@return atlasrun.Image[] samples
local function add_sources(findings, input, out)
  local status = fs.stat(input)
  if status and status.type ~= "folder" and not is_still(input) then
    return add_videos(findings, { input })
  end
  local job = { out = out, warn = function() end }
  local videos = videos_in(input)
  local files = picture_files.find(input, job, videos[1] ~= nil)
  if not files[1] then
    return add_videos(findings, videos)
  end
  findings.passed_over = videos
  return add_pictures(findings, input, files)
end

---@param findings atlasrun.starter.Findings
---@param samples atlasrun.Image[]
---@param factor number by which the script will scale
local function shorten(findings, samples, factor)
  local ink = 0
  for _, image in ipairs(samples) do
    ink = math.max(ink, image:ink() * factor * factor)
  end
  local share = MOST_INK / math.max(ink * findings.frames, 1)
  for _, source in ipairs(findings.sources) do
    local to = source.duration and math.max(1, math.floor(source.duration * share))
    source.to = share < 1 and to and to < source.duration and to or nil
  end
end

---Whether the backdrop is there throughout: in every picture, and all along each video.
---@param findings atlasrun.starter.Findings
---@param out string
---@return boolean
local function keys_throughout(findings, out)
  for _, source in ipairs(findings.sources) do
    local count = (source.frames or 0) > MOST_TRIED and not source.to and MOST_TRIED or nil
    local job = rehearse(out, function()
      local frames = source.stage == "video"
        and atlas.video { source.path, clip = source.clip, to = source.to, count = count }
      return { frames or atlas.images { source.path }, atlas.key {}, atlas.scale { height = 8 } }
    end)
    if not job then
      return false
    end
  end
  return true
end

---@param findings atlasrun.starter.Findings
---@param image atlasrun.Image with its backdrop removed
---@param out string
local function find_figures(findings, image, out)
  local columns, rows = looks.grid(image)
  if columns and rows and columns * rows > 1 then
    findings.grid, findings.frames = { columns = columns, rows = rows }, columns * rows
    findings.width, findings.height = image.width // columns, image.height // rows
  elseif not columns then
    local job = rehearse(out, function()
      return { given { image }, atlas.split { islands = true } }
    end)
    if job and #job.frames > 1 then
      findings.islands, findings.frames, findings.width, findings.height = true, #job.frames, 0, 0
      for _, frame in ipairs(job.frames) do
        take_size(findings, frame.image)
      end
    end
  end
end

---@param findings atlasrun.starter.Findings
---@return boolean
function survey.is_scaled(findings)
  return findings.sources[1].stage == "video" and findings.height > survey.TALL and not findings.pixel_art
end

---@param input string absolute
---@param out string where the script will write, which is no input
---@return atlasrun.starter.Findings
function survey.of(input, out)
  local findings = { sources = {}, frames = 0, width = 0, height = 0, alpha = false, pixel_art = true }
  local samples = add_sources(findings, input, out)
  for _, image in ipairs(samples) do
    findings.alpha = findings.alpha or looks.has_alpha(image)
    findings.pixel_art = findings.pixel_art and looks.is_pixel_art(image)
  end
  local keyed = rehearse(out, function()
    return { given(samples), atlas.key {} }
  end)
  local cut = {}
  for index, frame in ipairs(keyed and keyed.frames or {}) do
    cut[index], findings.backdrop = frame.image, findings.backdrop or frame.backdrop
    findings.pixel_art = findings.pixel_art and not looks.is_soft(frame.image)
  end
  local factor = survey.is_scaled(findings) and survey.HEIGHT / findings.height or 1
  shorten(findings, findings.backdrop and cut or samples, factor)
  if findings.backdrop and findings.frames > 1 and not keys_throughout(findings, out) then
    findings.backdrop = nil
    shorten(findings, samples, factor)
  end
  if findings.frames == 1 and findings.sources[1].stage == "images" then
    find_figures(findings, findings.backdrop and cut[1] or samples[1], out)
  end
  return findings
end

return survey
