-- The JavaScript is written as small modules, and handed out joined, so that a game needs one file.
local atlas = require "atlasrun.api"

local modules = {}

---@param paths string[] below scripts/, each after those that it imports
---@return string
function modules.join(paths)
  local outside, seen, bodies = {}, {}, {}
  for index, path in ipairs(paths) do
    bodies[index] = ("\n" .. atlas.asset(path))
      :gsub('\n[^\n]*import [^\n]* from "%.[^\n]*', "")
      :gsub("\n(import [^\n]*)", function(line)
        if not seen[line] then
          outside[#outside + 1], seen[line] = line .. "\n", true
        end
        return ""
      end)
      :gsub("^\n+", "")
  end
  return table.concat(outside) .. (outside[1] and "\n" or "") .. table.concat(bodies, "\n")
end

---Adds STEM.js and STEM.d.ts.
---@param job atlasrun.Job
---@param stem string
---@param names string[] modules of scripts/players
---@param heading string a comment for the top
function modules.add_player(job, stem, names, heading)
  local sources, types = {}, {}
  for index, name in ipairs(names) do
    sources[index], types[index] = ("players/%s.js"):format(name), ("players/types/%s.d.ts"):format(name)
  end
  job:add_file(stem .. ".js", heading .. "\n" .. modules.join(sources))
  job:add_file(stem .. ".d.ts", modules.join(types))
end

return modules
