-- An exporter: a C header with a constant for each frame's index, so that a misspelt name does not compile.
local atlas = require "atlasrun"

---@param name string
---@return string
local function identifier(name)
  return (name:upper():gsub("[^%u%d]+", "_"))
end

atlas.exporter {
  name = "c_header",
  write = function(job, map)
    local lines, taken = { "#pragma once", "", "enum {" }, {}
    for index, frame in ipairs(map.frames) do
      local constant = identifier(("frame %s %s"):format(job.name, frame.name))
      if taken[constant] then
        atlas.fail(("%s and %s would both be %s; rename one"):format(taken[constant], frame.name, constant))
      end
      taken[constant] = frame.name
      lines[#lines + 1] = ("  %s = %d,"):format(constant, index - 1)
    end
    job:add_file(job.name .. ".frames.h", table.concat(lines, "\n") .. "\n};\n")
  end,
}
