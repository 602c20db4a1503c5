-- URLs that change with their files, so that a browser never pairs new positions with a page from its cache.
local atlas = require "atlasrun.api"
local escape = require "atlasrun.export.shared.escape"

local urls = {}

---@type atlasrun.Option
urls.OPTION = {
  name = "hash",
  default = true,
  help = "end each page's URL in ?v=HASH; false is for tools that read it as a file's name",
}

---@param job atlasrun.Job
---@param options { hash: boolean }
---@return fun(name: string): string # the URL of a page's file, or of one that has been added by now
function urls.of(job, options)
  local bytes = {}
  for _, files in ipairs(options.hash and { job:files(), table.unpack((select(2, job:atlas()))) } or {}) do
    for _, file in ipairs(files) do
      bytes[file.name] = file.bytes
    end
  end
  return function(name)
    return urls.with_hash(name, bytes[name])
  end
end

---@param name string
---@param bytes string? without them, the URL has no hash
---@return string
function urls.with_hash(name, bytes)
  return escape.url(name) .. (bytes and "?v=" .. atlas.hash(bytes) or "")
end

return urls
