-- How --watch reaches a page that is open in a browser. A page on disk can fetch nothing, but it can load a script,
-- so the watcher keeps a hidden one beside it. scripts/preview/watch.js reads it.
local fs = require "atlasrun.native.fs"
local path = require "atlasrun.util.path"

---@class atlasrun.WatchState
---@field running boolean?
---@field error string? why the last run failed

local beacon = {}

local HEAD_BYTES = 256 -- a page names its build within these

---@param page string
---@return string
local function beside(page)
  return path.join(path.folder(page), "." .. path.base(page) .. ".js")
end

---@param outputs string[]
---@return string[] # those that listen
function beacon.pages(outputs)
  local pages = {}
  for _, file in ipairs(outputs) do
    pages[#pages + 1] = file:find "%.preview%.html$" and file or nil
  end
  return pages
end

---A page that cannot be told is no reason to stop watching.
---@param pages string[]
---@param state atlasrun.WatchState
function beacon.send(pages, state)
  local json = require "atlasrun.util.json"
  for _, page in ipairs(pages) do
    local file <close> = io.open(page, "rb")
    local build = (file and file:read(HEAD_BYTES) or ""):match 'data%-build="(%x+)"'
    local news = json.encode { build = build, running = state.running, error = state.error }
    local target = beside(page)
    local draft = target .. ".new"
    fs.remove(draft)
    if not build then
      fs.remove(target)
    elseif fs.create(draft, ("atlasrunWatch(%s);\n"):format(news)) then
      fs.rename(draft, target)
    end
  end
end

---After a good run without --watch, what an earlier watcher has said is no longer true.
---@param outputs string[]
function beacon.clear(outputs)
  for _, page in ipairs(beacon.pages(outputs)) do
    fs.remove(beside(page))
  end
end

return beacon
