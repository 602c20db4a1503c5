local atlas = require "atlasrun.api"
local dividers = require "atlasrun.stages.sheets.dividers"
local edit = require "atlasrun.stages.sheets.edit"
local grid = require "atlasrun.stages.sheets.grid"
local islands = require "atlasrun.stages.sheets.islands"
local likeness = require "atlasrun.stages.sheets.likeness"
local naming = require "atlasrun.stages.sheets.naming"

---@param job atlasrun.Job
---@param sheet atlasrun.Frame
---@param options table
---@return atlasrun.Cell[]
local function cut(job, sheet, options)
  local clean, lines = { name = sheet.name, image = sheet.image }, 0
  if options.dividers == "clear" then
    clean.image, lines = dividers.clear(sheet.image)
  end
  if lines > 0 then
    job:note(
      ("split: %s between the figures of %s cleared"):format(atlas.text.counted(lines, "lines"), sheet.name)
    )
  end
  return options.islands and islands.cut(clean, options)
    or grid.cut(job, clean, options, atlas.limits.frames - #job.frames)
end

---@alias atlasrun.Cuttings { frames: atlasrun.Frame[], clips: string[], in_clip: table<string, atlasrun.Frame[]> }

---@param job atlasrun.Job
---@param sheet atlasrun.Frame
---@param options table
---@param prefix string
---@return atlasrun.Cuttings # the frames are now at the end of the job's, and in no clip
local function add_cells(job, sheet, options, prefix)
  local cells, images, made = cut(job, sheet, options), {}, { frames = {}, clips = {}, in_clip = {} }
  for index, cell in ipairs(cells) do
    images[index], cell.empty = cell.image, not cell.image:ink_box()
    job:count("empty cells", cell.empty and 1 or 0)
  end
  naming.apply(sheet, cells, options, prefix)
  local is_character = naming.is_animated(options) or likeness.are_poses(images)
  for _, cell in ipairs(cells) do
    local frame = cell.name and job:add_frame { name = cell.name, from = sheet }
    if frame then
      frame:transform(cell.image, -cell.x, -cell.y)
      frame.pose_of = is_character and sheet.name or nil
      table.insert(made.frames, frame)
    end
    if frame and cell.clip then
      made.clips[#made.clips + 1] = not made.in_clip[cell.clip] and cell.clip or nil
      made.in_clip[cell.clip] = made.in_clip[cell.clip] or {}
      table.insert(made.in_clip[cell.clip], frame)
    end
  end
  job:count("frames", #made.frames)
  return made
end

---How each frame plays in the first of its clips.
---@param job atlasrun.Job
---@param names string[]
---@return table<atlasrun.Frame, { duration: number, loop: boolean }>
local function timings_of(job, names)
  local timings = {}
  for _, name in ipairs(names) do
    local clip = assert(job:clip(name))
    for at, frame in ipairs(clip.frames) do
      timings[frame] = timings[frame] or { duration = clip.durations[at], loop = clip.loop }
    end
  end
  return timings
end

---Makes a sheet's frames part of a clip, unless they are there already in the sheet's place.
---@param job atlasrun.Job
---@param name string
---@param frames atlasrun.Frame[]
---@param timing { duration: number?, loop: boolean? }
local function enrol(job, name, frames, timing)
  local clip = job.clips[name] or { frames = {}, durations = {}, loop = timing.loop ~= false }
  job.clips[name] = clip
  for _, frame in ipairs(clip.frames) do
    if frame == frames[1] then
      return
    end
  end
  for _, frame in ipairs(frames) do
    table.insert(clip.frames, frame)
    table.insert(clip.durations, timing.duration or atlas.default_duration)
  end
end

---Gives the new frames the step's own `fps` and `loop`, in every clip that they are in.
---@param job atlasrun.Job
---@param is_new table<atlasrun.Frame, true>
---@param options table
local function retime(job, is_new, options)
  for _, clip in pairs(job.clips) do
    for at, frame in ipairs(clip.frames) do
      if is_new[frame] and options.fps then
        clip.durations[at] = 1000 / options.fps
      end
      if is_new[frame] and options.loop ~= nil then
        clip.loop = options.loop
      end
    end
  end
end

---@param options table
---@return string?
local function check(options)
  local by_grid = options.cell or options.columns or options.rows
  local gaps = math.max(options.margin[1], options.margin[2], options.spacing[1], options.spacing[2]) > 0
  if options.islands and (by_grid or gaps) then
    return "`islands` finds the figures without a grid; leave out `cell`, `columns`, `rows`, `margin` and `spacing`"
  elseif not options.islands and not by_grid then
    return "it needs `cell = {w, h}`, or `columns` and `rows`, or `islands = true`"
  elseif by_grid and (options.gap or options.count) then
    return "`gap` and `count` are for `islands = true`; a grid has `spacing`, and atlas.select keeps some of its cells"
  elseif options.rest and not options.cell then
    return "`rest` is for a grid with `cell`, as no other cut leaves ink over; leave it out"
  end
  return naming.check(options)
end

local SIDE = atlas.limits.side

---@type atlasrun.StageDeclaration
return {
  name = "split",
  summary = "cut each frame, a sprite sheet, into frames SHEET/0001..., by a grid or by its islands of ink",
  phase = "pixels",
  options = {
    { name = "cell", type = "size", max = SIDE, help = "the size of each cell of the grid" },
    {
      name = "columns",
      type = "integer",
      min = 1,
      max = SIDE,
      help = "cells across; by default as many as fit, or 1 without `cell`",
    },
    { name = "rows", type = "integer", min = 1, max = SIDE, help = "cells down, likewise" },
    { name = "margin", type = "size", default = 0, min = 0, max = SIDE, help = "pixels round the grid" },
    { name = "spacing", type = "size", default = 0, min = 0, max = SIDE, help = "pixels between its cells" },
    {
      name = "empty",
      choices = { "keep", "drop" },
      default = "keep",
      help = "what becomes of a cell without ink; the others have the same numbers either way",
    },
    {
      name = "rest",
      choices = { "keep", "drop" },
      help = 'ink beyond the last whole cell is an error; "keep" makes more cells of it',
    },
    {
      name = "overflow",
      choices = { "auto", "keep", "cut" },
      default = "auto",
      help = '"keep" leaves figures whole that reach out of their cells; "cut" cuts on the lines, as tiles need',
    },
    {
      name = "islands",
      type = "boolean",
      default = false,
      help = "find the figures on a clear ground, in reading order, each with its sparks",
    },
    {
      name = "gap",
      type = "integer",
      min = 0,
      max = SIDE,
      help = "islands at most this many pixels apart are one figure; by default their sizes decide",
    },
    {
      name = "count",
      type = "integer",
      min = 1,
      help = "how many figures each sheet has: the closest are joined, or those that touch are parted",
    },
    {
      name = "dividers",
      choices = { "clear", "keep" },
      default = "clear",
      help = "what becomes of lines that are drawn between the figures or round them",
    },
    { name = "names", type = "list", help = "a name for each frame, row by row; they are single sprites" },
    {
      name = "clip",
      type = "string",
      group = "clips",
      help = "the clip for the new frames; by default each sheet's name",
    },
    {
      name = "clips",
      type = "list",
      group = "clips",
      help = "a clip for each row, with the frames CLIP/0001...",
    },
    { name = "animated", type = "boolean", help = "false makes single sprites, which are in no clip" },
    {
      name = "fps",
      type = "number",
      min = 0.001,
      max = 1000,
      help = "frames a second; by default as the sheet had in its clip, or 24",
    },
    {
      name = "loop",
      type = "boolean",
      help = "whether their clips repeat; by default as the sheet's, or true",
    },
    { name = "only", type = "glob", help = "cut only the frames whose names match" },
  },
  check = check,
  run = function(job, options)
    local names, old, list, cells_of, is_new = job:clip_names(), job:find_frames(), {}, {}, {}
    local timings = timings_of(job, names)
    job:count("frames", 0)
    local sheets, made, in_old_clips = {}, {}, {}
    for _, frame in ipairs(job:find_frames(options.only, "only")) do
      sheets[#sheets + 1] = not frame.data and frame or nil
    end
    for _, sheet in ipairs(sheets) do
      made[sheet] = add_cells(job, sheet, options, sheets[2] and sheet.name .. "/" or "")
      cells_of[sheet] = made[sheet].frames
      in_old_clips[sheet] = naming.is_animated(options) and not options.clips and cells_of[sheet] or {}
    end
    for _, frame in ipairs(old) do
      for _, kept in ipairs(cells_of[frame] or { frame }) do
        list[#list + 1], is_new[kept] = kept, kept ~= frame or nil
      end
    end
    if not sheets[1] and not options.only then
      job:warn "split: there is no sheet to cut, so the step did nothing"
    end
    edit.replace_in_clips(job, names, in_old_clips)
    job.frames = list
    for _, sheet in ipairs(sheets) do
      for _, name in ipairs(made[sheet].clips) do
        enrol(job, name, made[sheet].in_clip[name], timings[sheet] or {})
      end
    end
    retime(job, is_new, options)
  end,
}
