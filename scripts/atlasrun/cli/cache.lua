-- `atlasrun cache [clear]`.
local Store = require "atlasrun.incremental.cache.store"
local cache_folder = require "atlasrun.incremental.cache_folder"
local console = require "atlasrun.context.console"
local errors = require "atlasrun.util.errors"
local fs = require "atlasrun.native.fs"
local words = require "atlasrun.util.words"

local cache = {}

---@param operands string[]
function cache.command(operands)
  if operands[2] or operands[1] and operands[1] ~= "clear" then
    errors.raise "write `atlasrun cache` to see its place and size, or `atlasrun cache clear` to empty it"
  end
  local folder = cache_folder.PATH
    or errors.raise "there is no cache, as no home folder is known; set XDG_CACHE_HOME or HOME"
  local limit, bytes = Store.new().limit, 0
  for _, file in ipairs(cache_folder.files()) do
    bytes = bytes + file.size
    local problem = operands[1] and select(2, fs.remove(file.path))
    if problem and fs.lstat(file.path) then
      errors.raise("cannot remove %s: %s; check the folder's permissions", file.path, problem)
    end
  end
  local text = operands[1] and ("removed %s"):format(words.size(bytes))
    or ("%s of at most %s"):format(words.size(bytes), words.size(limit))
  io.stdout:write(console.plain(folder), ": ", text, "\n")
end

return cache
