-- How a step names frames: by name, pattern or number, and then by a span of those.
local atlas = require "atlasrun.api"

local picks = {}

local SPAN = {
  { name = "from", type = "integer", help = "start at this one of them; 1 is the first, -1 the last" },
  { name = "to", type = "integer", help = "end at this one; before `from`, the order is reversed" },
  { name = "step", type = "integer", min = 1, help = "2 takes every second one" },
}

---A stage's options, followed by those of a span.
---@param declared atlasrun.Option[]
---@return atlasrun.Option[]
function picks.with_span(declared)
  return table.move(SPAN, 1, #SPAN, #declared + 1, declared)
end

---Stops the run because a pattern matches no frame.
---@param job atlasrun.Job
---@param option string
---@param pattern string|string[]
function picks.refuse(job, option, pattern)
  local names = {}
  for index, frame in ipairs(job.frames) do
    names[index] = frame.name
  end
  local nearest = type(pattern) == "string"
    and not atlas.text.has_wildcard(pattern)
    and atlas.text.nearest(pattern, names)
  local shown = #names > 4 and { names[1], names[2], "...", names[#names] } or names
  atlas.fail(
    "no frame's name matches %s in `%s`; %s",
    atlas.text.show(pattern),
    option,
    nearest and ("did you mean '%s'?"):format(nearest)
      or names[1] and "the frames are " .. table.concat(shown, ", ")
      or "there are no frames yet"
  )
end

---What is wrong with a step's `frames` and span, if anything.
---@param given table
---@return string?
function picks.check(given)
  if given.frames and given.frames[1] == nil then
    return '`frames` is empty; list names, patterns or numbers, as in { "walk/*" }'
  elseif given.from == 0 or given.to == 0 then
    return "`from` and `to` count from 1, or back from -1"
  end
  for index, entry in ipairs(given.frames or {}) do
    local is_number = type(entry) == "number" and math.tointeger(entry) and entry ~= 0
    if not is_number and (type(entry) ~= "string" or entry == "") then
      return ("entry %d of `frames` must be a name, a pattern, or a frame's number counted from 1, not %s"):format(
        index,
        atlas.text.show(entry)
      )
    end
  end
end

---@param number integer
---@param count integer
---@param option string
---@return integer
local function place_of(number, count, option)
  if number > count or number < -count then
    atlas.fail("`%s` asks for frame %d, but there are only %d to choose from", option, number, count)
  end
  return number < 0 and count + 1 + number or number
end

---The frames that the entries name, entry by entry; a pattern gives its frames in the job's order.
---@param job atlasrun.Job
---@param entries (string|integer)[]
---@return atlasrun.Frame[]
function picks.frames(job, entries)
  local list = {}
  for _, entry in ipairs(entries) do
    local frame = job:frame(entry)
    if type(entry) ~= "string" and not frame then
      place_of(math.floor(entry), #job.frames, "frames")
    end
    local found = frame and { frame } or job:find_frames(entry --[[@as string]])
    if not found[1] then
      picks.refuse(job, "frames", entry --[[@as string]])
    end
    table.move(found, 1, #found, #list + 1, list)
  end
  return list
end

---The part of a list that `from`, `to` and `step` choose.
---@generic T
---@param list T[]
---@param given table
---@return T[]
function picks.span(list, given)
  if #list == 0 then
    return {}
  end
  local from, to, part = place_of(given.from or 1, #list, "from"), place_of(given.to or -1, #list, "to"), {}
  for index = from, to, (given.step or 1) * (to < from and -1 or 1) do
    part[#part + 1] = list[index]
  end
  return part
end

return picks
