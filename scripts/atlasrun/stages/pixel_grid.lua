local atlas = require "atlasrun.api"
local measure = require "atlasrun.stages.figure.measure"

-- The misfit up to which frames are taken to lie on a grid that was not measured in them; 0.5 is chance.
local BORROWED_MISFIT, GIVEN_MISFIT = 0.1, 0.25
local MOST_NOTES = 8

---@param frames atlasrun.Frame[]
---@param pitch number?
---@param colors integer?
---@return atlasrun.PixelGrid
local function grid_of(frames, pitch, colors)
  local images = {}
  for index, frame in ipairs(frames) do
    images[index] = frame.image
  end
  return atlas.kernels.pixel_grid(images, pitch, colors)
end

---@param frames atlasrun.Frame[]
---@return string
local function subject_of(frames)
  return frames[1].clip and ("clip '%s'"):format(frames[1].clip) or ("frame '%s'"):format(frames[1].name)
end

---A small prop or a plain tile has too few edges to measure, but enough to confirm the pitch of other frames.
---@param frames atlasrun.Frame[]
---@param pitch number?
---@param colors integer?
---@return atlasrun.PixelGrid
local function borrowed_grid(frames, pitch, colors)
  local grid = pitch and grid_of(frames, pitch, colors)
  if not grid or grid.misfit > BORROWED_MISFIT then
    local text = "%s shows no grid of enlarged pixels: it is at its true size already, or it is not pixel art. "
      .. "Remove this step, or limit it with `only`. If there is a grid, `split` a sheet first, "
      .. "or give the side of a cell as `pitch`"
    atlas.fail(text, subject_of(frames))
  end
  return assert(grid)
end

---A pivot between two pixels would make an engine blur the art, or shift it.
---@param frame atlasrun.Frame
---@param found atlasrun.TruePixels
local function apply(frame, found)
  frame:transform(found.image, found.x, found.y, found.scale_x, found.scale_y)
  local x, y = frame.pivot[1], frame.pivot[2]
  if 2 * x ~= found.image.width or 2 * y ~= found.image.height then
    frame.pivot = { math.floor(x + 0.5), math.floor(y + 0.5) }
  end
end

---@param frames atlasrun.Frame[]
---@param grid atlasrun.PixelGrid
---@return string
local function describe(frames, grid)
  local colors = grid.colors > 0 and atlas.text.counted(grid.colors, "colours") or "its own colours"
  local text, image = "pixel_grid: %s has a pitch of %.1f, so %dx%d pixels, with %s", grid[1].image
  return text:format(subject_of(frames), grid.pitch, image.width, image.height, colors)
end

---@type atlasrun.StageDeclaration
return {
  name = "pixel_grid",
  summary = "turn enlarged or imitated pixel art into true pixels, with one grid and palette for a clip",
  phase = "pixels",
  options = {
    {
      name = "pitch",
      type = "number",
      min = 2,
      max = 128,
      help = "the side of a cell in pixels, to within 4%; measured if left out",
    },
    {
      name = "colors",
      type = "integer",
      min = 1,
      max = 256,
      help = "the most in a clip's palette, without clear; measured if left out",
    },
  },
  needs_clip = true,
  batch = function(frames, options, job, state)
    local groups, grids = job:group_by_clip(measure.visual(frames)), {}
    for index, group in ipairs(groups) do
      grids[index] = grid_of(group, options.pitch, options.colors)
      state.pitch = state.pitch or grids[index].found and grids[index].pitch or nil
    end
    for index, group in ipairs(groups) do
      local grid = grids[index].found and grids[index] or borrowed_grid(group, state.pitch, options.colors)
      if options.pitch and grid.misfit > GIVEN_MISFIT then
        local text = "pixel_grid: the edges in %s do not keep to a pitch of %g, so detail is lost; "
          .. "leave out `pitch` to have it measured"
        job:warn(text:format(subject_of(group), options.pitch))
      end
      for at, frame in ipairs(group) do
        apply(frame, grid[at])
      end
      state.pitch, state.clips = grid.pitch, (state.clips or 0) + 1
      if state.clips <= MOST_NOTES then
        job:note(describe(group, grid))
      end
      job:count("frames", #group)
    end
  end,
}
