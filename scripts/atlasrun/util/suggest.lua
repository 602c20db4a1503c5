-- "Did you mean": the known word nearest to one that is not known.
local suggest = {}

-- Words that other tools use, which no count of letters would connect.
local SYNONYMS = {
  chromakey = "key",
  colorkey = "key",
  crop = "trim",
  dedup = "dedupe",
  extrude = "bleed",
  output = "out",
  padding = "border",
  resize = "scale",
  threads = "jobs",
}

---Edits between two words, where swapping two neighbours is one.
---@param a string
---@param b string
---@return integer
local function distance(a, b)
  local before, above = {}, {}
  for j = 0, #b do
    above[j] = j
  end
  for i = 1, #a do
    local row = { [0] = i }
    for j = 1, #b do
      row[j] = math.min(above[j] + 1, row[j - 1] + 1, above[j - 1] + (a:byte(i) == b:byte(j) and 0 or 1))
      if i > 1 and j > 1 and a:byte(i) == b:byte(j - 1) and a:byte(i - 1) == b:byte(j) then
        row[j] = math.min(row[j], before[j - 2] + 1)
      end
    end
    before, above = above, row
  end
  return above[#b]
end

---@param word any
---@param known string[]
---@return string?
function suggest.nearest(word, known)
  word = tostring(word):lower():sub(1, 64)
  local most = math.max(1, (#word + 1) // 3)
  local best, least = nil, most + 1
  for _, candidate in ipairs(known) do
    local edits = SYNONYMS[word] == candidate and 0 or distance(word, candidate:lower())
    if edits > most and math.min(#word, #candidate) >= 3 then
      local nested = candidate:find(word, 1, true) or word:find(candidate, 1, true)
      edits = nested and most + 0.5 or edits -- it counts, but after any misspelling
    end
    if edits < least then
      best, least = candidate, edits
    end
  end
  return best
end

---A stricter `nearest`, for where unknown words are allowed: one edit away, and too long for that to be chance.
---@param word string
---@param known string[]
---@return string?
function suggest.slip_for(word, known)
  for _, candidate in ipairs(known) do
    if word == candidate then
      return nil
    end
  end
  for _, candidate in ipairs(known) do
    local allowed = math.max(#word, #candidate) >= 5 and 1 or 0
    if math.abs(#word - #candidate) <= allowed and distance(word:lower(), candidate) <= allowed then
      return candidate
    end
  end
end

---The end of a message about an unknown word: the nearest known one, or else all of them.
---@param word any
---@param known string[]
---@param plural string what the known words are, such as "options"
---@return string
function suggest.hint(word, known, plural)
  local nearest = suggest.nearest(word, known)
  if nearest then
    return ("did you mean '%s'?"):format(nearest)
  end
  return #known == 0 and "there are no " .. plural
    or ("the %s are %s"):format(plural, table.concat(known, ", "))
end

---A table's string keys, sorted.
---@param map table
---@return string[]
function suggest.keys(map)
  local keys = {}
  for key in pairs(map) do
    if type(key) == "string" then
      keys[#keys + 1] = key
    end
  end
  table.sort(keys)
  return keys
end

return suggest
