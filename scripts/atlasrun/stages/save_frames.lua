local atlas = require "atlasrun.api"

---@param folder string
---@return string # "" for `out` itself, else ending in a slash
local function prefix_of(folder)
  local prefix = (folder .. "/"):gsub("^%./", ""):gsub("/+$", "/")
  return folder == "" and "" or prefix
end

---@type atlasrun.StageDeclaration
return {
  name = "save_frames",
  summary = "add every frame as it now stands, the whole cell, as FRAME.png",
  phase = "anywhere",
  options = {
    { name = "folder", type = "string", position = 1, default = "frames", help = "below `out`" },
    {
      name = "effort",
      type = "integer",
      default = 1,
      min = 0,
      max = 9,
      help = "0 is quickest, 9 gives the smallest files",
    },
  },
  check = function(options)
    local problem = atlas.path.unfit_below(prefix_of(options.folder) .. "frame.png")
    return problem
      and ("'%s' is not a folder below `out`: %s; set `out`, and name a folder in it"):format(
        options.folder,
        problem
      )
  end,
  batch = function(frames, options, job)
    local images = {}
    for index, frame in ipairs(frames) do
      images[index] = frame.image
    end
    for index, bytes in ipairs(atlas.codec.encode(images, "png", nil, options.effort)) do
      job:add_file(prefix_of(options.folder) .. frames[index].name .. ".png", bytes)
    end
    job:count("files", #frames)
  end,
}
