-- Which names form a clip. A last number counts the frames; failing that, the names are compared to find the number
-- that does. Numbers in a folder's name never count.
local numbering = {}

---@class atlasrun.Counter one number of one name
---@field index integer the name's
---@field digits string
---@field head string what stands before it
---@field tail string and after it
---@field group atlasrun.Counter[] the counters of the names that differ from this one only here

-- Bounds the work on a name that is made of numbers.
local MOST_NUMBERS = 8

local BRACKETS =
  { { "(", ")" }, { "[", "]" }, { "{", "}" }, { "<", ">" }, { "（", "）" }, { "【", "】" } }

---@param digits string
---@return string
local function value_of(digits)
  return digits:match "^0*(.*)$"
end

---@param text string
---@param ending string a pattern for the reversed text, which keeps the time linear
---@return string rest
---@return string ending
local function split_end(text, ending)
  local length = #text:reverse():match("^" .. ending)
  return text:sub(1, #text - length), text:sub(#text - length + 1)
end

---Replaces each number that has a unit, as in "@2x", "64x64" or "0.1s". It describes the file, and is no counter.
---@param text string
---@param replace fun(measure: string): string
---@return string
local function replace_measures(text, replace)
  return (
    text:gsub("(%a?)(%d[%d.]*)(%a*)(%d*)", function(before, number, unit, more)
      local is_measure = before == "" and #unit >= 1 and #unit <= 2 and number:find "%d$"
      is_measure = is_measure and (more == "" or unit == "x") and not number:find "^0%d"
      return is_measure and replace(number .. unit .. more) or nil
    end)
  )
end

---@param counters atlasrun.Counter[]
---@return boolean # whether no two have one value
local function are_distinct(counters)
  local seen = {}
  for _, counter in ipairs(counters) do
    if seen[value_of(counter.digits)] then
      return false
    end
    seen[value_of(counter.digits)] = true
  end
  return true
end

---Frame numbers have leading zeros or few gaps; sizes such as 16, 32 and 64 have neither.
---@param group atlasrun.Counter[]
---@return boolean
local function counts(group)
  local least, most, padded = math.huge, 0, false
  for _, counter in ipairs(group) do
    local value = tonumber(counter.digits) or 0
    least, most = math.min(least, value), math.max(most, value)
    padded = padded or counter.digits:find "^0%d" ~= nil
  end
  return least < most and (padded or most - least <= 2 * #group)
end

---@param list atlasrun.Counter[]
---@param key_of fun(counter: atlasrun.Counter): string
---@return atlasrun.Counter[][] # in the order of their first members
local function grouped(list, key_of)
  local groups, by_key = {}, {}
  for _, counter in ipairs(list) do
    local key = key_of(counter)
    if not by_key[key] then
      by_key[key] = {}
      table.insert(groups, by_key[key])
    end
    counter.group = by_key[key]
    table.insert(counter.group, counter)
  end
  return groups
end

---Groups by a loose key, but by the exact one where that would give a group one number twice.
---@param list atlasrun.Counter[]
---@param loose fun(counter: atlasrun.Counter): string
---@param exact fun(counter: atlasrun.Counter): string
---@return atlasrun.Counter[][]
local function grouped_loosely(list, loose, exact)
  local groups = {}
  for _, group in ipairs(grouped(list, loose)) do
    for _, part in ipairs(are_distinct(group) and { group } or grouped(group, exact)) do
      table.insert(groups, part)
    end
  end
  return groups
end

---@param group atlasrun.Counter[]
---@param name_of fun(counter: atlasrun.Counter): string
---@return string # the commonest, or the first of those
local function usual(group, name_of)
  local votes, best = {}, name_of(group[1])
  for _, counter in ipairs(group) do
    local name = name_of(counter)
    votes[name] = (votes[name] or 0) + 1
    best = votes[name] > votes[best] and name or best
  end
  return best
end

---@param counter atlasrun.Counter
---@return string
local function stem_of(counter)
  return (split_end(counter.head, "[/_%-. ]*"))
end

---The name without its counter.
---@param counter atlasrun.Counter
---@param brief boolean without its measures too
---@return string
local function name_without(counter, brief)
  local head, tail = counter.head, counter.tail
  for _, pair in ipairs(BRACKETS) do
    if head:sub(-#pair[1]) == pair[1] and tail:sub(1, #pair[2]) == pair[2] then
      head, tail = head:sub(1, -#pair[1] - 1), tail:sub(#pair[2] + 1)
    end
  end
  local stem, gap = split_end(head, "[/_%-. #]*")
  if brief then -- a word that a hyphen ties to a measure, among other separators, is its label: "_delay-0.1s"
    tail = replace_measures(tail, function()
      return "\0"
    end)
    tail = (gap:find "-$" and tail or tail:gsub("[_ ]%a+%-%z", "")):gsub("[%p ]?%z", "")
  end
  local word = tail:match "^[_%-. ]*(.*)$"
  if word == "" or stem == "" then
    return stem .. word
  end
  return stem .. ((gap:find "/" and word:find "^[^@]" or tail:find "^%w") and gap .. word or tail)
end

---@param name string
---@param index integer
---@return atlasrun.Counter[] # the likeliest first: numbers that stand alone, and later ones
local function counters_in(name, index)
  local folder, base = split_end(name, "[^/]*")
  local masked = replace_measures(base, function(measure)
    return ("x"):rep(#measure)
  end)
  local alone, joined = {}, {}
  for from, digits in masked:gmatch "()(%d+)" do
    local after = from + #digits
    local head, tail = folder .. base:sub(1, from - 1), base:sub(after)
    local list = (head:sub(-1):find "%a" or tail:find "^%a") and joined or alone
    table.insert(list, 1, { index = index, digits = digits, head = head, tail = tail })
    if #alone + #joined == MOST_NUMBERS then
      break
    end
  end
  return table.move(joined, 1, #joined, #alone + 1, alone)
end

---@param counter atlasrun.Counter
---@return string
local function loose_key(counter)
  return (counter.head .. "\0" .. replace_measures(counter.tail, function()
    return "\0"
  end)):lower()
end

---@param counter atlasrun.Counter
---@return string
local function exact_key(counter)
  return counter.head .. "\0" .. counter.tail
end

---@param counter atlasrun.Counter
---@return string # how the number is set into the name
local function style_of(counter)
  return select(2, split_end(counter.head, "[%p ]*")) .. "\0" .. counter.tail
end

---@param names string[]
---@param open integer[] those that a last number has not settled
---@return atlasrun.Counter[][]
local function compare(names, open)
  local all, of_name, counting, styles, chosen = {}, {}, {}, {}, {}
  for at, index in ipairs(open) do
    of_name[at] = counters_in(names[index], index)
    table.move(of_name[at], 1, #of_name[at], #all + 1, all)
  end
  for _, group in ipairs(grouped_loosely(all, loose_key, exact_key)) do
    counting[group] = counts(group)
    styles[style_of(group[1])] = styles[style_of(group[1])] or counting[group]
  end
  for _, counters in ipairs(of_name) do
    for _, counter in ipairs(counters) do
      -- "idle (1)" beside "run (1)" and "run (2)" is a clip of one frame.
      if counting[counter.group] or styles[style_of(counter)] and #counter.group == 1 then
        table.insert(chosen, counter)
        break
      end
    end
  end
  return grouped_loosely(chosen, loose_key, exact_key)
end

---@param names string[]
---@return atlasrun.Counter[][] # by their last numbers
local function by_last_number(names)
  local counters = {}
  for index, name in ipairs(names) do
    local head, digits = split_end(name, "%d*")
    counters[#counters + 1] = digits ~= "" and { index = index, digits = digits, head = head, tail = "" }
      or nil
  end
  return grouped_loosely(counters, function(counter)
    return stem_of(counter):lower()
  end, stem_of)
end

---@param names string[] in natural order
---@param fallback string the clip of names that are only a number
---@return table<integer, string> # the clip of each name that has one
function numbering.clips(names, fallback)
  local clips, taken, settled, shapes, open = {}, {}, {}, {}, {}
  local groups = by_last_number(names)
  for _, group in ipairs(groups) do
    local clip = usual(group, stem_of)
    clip = clip == "" and fallback or clip
    taken[clip] = true
    for _, counter in ipairs(group) do
      clips[counter.index] = clip
      settled[counter.index] = group[2] or counter.head:find "[%p ]$" and counter.digits:find "^0*1?$"
      shapes[counter.head:gsub("%d+", "0")] = shapes[counter.head:gsub("%d+", "0")] or group[2]
    end
  end
  for index, name in ipairs(names) do
    local like_a_clip = clips[index] and shapes[split_end(name, "%d*"):gsub("%d+", "0")]
    open[#open + 1] = not (settled[index] or like_a_clip) and index or nil
  end
  local found, wanted = compare(names, open), {}
  local function title(group, brief)
    local name = usual(group, function(counter)
      return name_without(counter, brief)
    end)
    return name == "" and fallback or name
  end
  for _, group in ipairs(found) do
    wanted[title(group, true)] = (wanted[title(group, true)] or 0) + 1
  end
  for _, group in ipairs(found) do
    local clip = title(group, true)
    clip = (taken[clip] or wanted[clip] > 1) and title(group, false) or clip
    clip = taken[clip] and names[group[1].index] or clip
    for _, counter in ipairs((group[2] or not clips[group[1].index]) and group or {}) do
      clips[counter.index], taken[clip] = clip, true
    end
  end
  return clips
end

return numbering
