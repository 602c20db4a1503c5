-- Follows paths one part at a time, as the system does, to find the links on the way.
local fs = require "atlasrun.native.fs"
local path = require "atlasrun.util.path"

local links = {}

---@param meet fun(link: string) is told of each link once, before it is followed
---@return fun(name: string): string # gives where an absolute path leads, whether or not anything is there
function links.follower(meet)
  local ends = {}
  local function follow(name)
    if ends[name] or path.is_root(name) then
      return ends[name] or name
    end
    local folder = follow(path.folder(name))
    local file = path.absolute(path.base(name), folder)
    if not ends[file] then
      ends[file] = file -- which also ends a loop of links
      if fs.link_target(file) then
        meet(file)
        ends[file] = follow(path.as_opened(fs.link_target(file) or file, folder))
      end
    end
    ends[name] = ends[file]
    return ends[name]
  end
  return follow
end

return links
