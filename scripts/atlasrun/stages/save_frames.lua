local codec = require "atlasrun.native.codec"
local native_job = require "atlasrun.native.job"
local path = require "atlasrun.path"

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
    { name = "only", type = "glob", help = "save only the frames whose names match" },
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
    local problem = path.unfit_below(prefix_of(options.folder) .. "frame.png")
    return problem
      and ("'%s' is not a folder below `out`: %s; set `out`, and name a folder in it"):format(
        options.folder,
        problem
      )
  end,
  run = function(job, options)
    native_job.check_frames(job.frames)
    local selects, names, images = require("atlasrun.glob").matcher(options.only or "*"), {}, {}
    for _, frame in ipairs(job.frames) do
      if selects(frame.name) then
        names[#names + 1], images[#images + 1] = frame.name, frame.image
      end
    end
    for index, bytes in ipairs(codec.encode(images, "png", nil, options.effort)) do
      job:add_file(prefix_of(options.folder) .. names[index] .. ".png", bytes)
    end
    job:count("files", #names)
  end,
}
