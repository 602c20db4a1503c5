-- Wildcards: `*` for any run of characters, `?` for one, `[a-c]` and `[!a-c]` for one of a set, and
-- `{png,jpg}` for one of several texts.
local errors = require "atlasrun.util.errors"
local native_text = require "atlasrun.native.text"

local glob = {}

local ANY_RUN = {}

-- Each group of choices multiplies the patterns that a name is tried against.
local CHOICES, MOST_CHOICES = "{([^{},]*,[^{}]*)}", 1024

---@param text string
---@return integer[]
local function characters(text)
  local list = {}
  for character in text:gmatch ".[\x80-\xbf]*" do
    list[#list + 1] = utf8.len(character) == 1 and utf8.codepoint(character) or character:byte()
  end
  return list
end

---@param set string what stands between the brackets
---@return fun(character: integer): boolean
local function set_test(set)
  local negated = set:find "^[!^]." ~= nil
  local members = characters(negated and set:sub(2) or set)
  return function(character)
    local index = 1
    while members[index] do
      local is_range = members[index + 1] == ("-"):byte() and members[index + 2]
      if character >= members[index] and character <= members[is_range and index + 2 or index] then
        return not negated
      end
      index = index + (is_range and 3 or 1)
    end
    return negated
  end
end

---@param pattern string
---@return (table|integer|fun(character: integer): boolean)[]
local function tokens_of(pattern)
  local tokens, at = {}, 1
  while at <= #pattern do
    local text = pattern:match("^%[[!^]?.[^%]]*%]", at) or pattern:match("^.[\x80-\xbf]*", at)
    if text == "*" then
      tokens[#tokens + 1] = ANY_RUN
    elseif text == "?" then
      tokens[#tokens + 1] = function()
        return true
      end
    else
      tokens[#tokens + 1] = text:find "^%[.+%]$" and set_test(text:sub(2, -2)) or characters(text)[1]
    end
    at = at + #text
  end
  return tokens
end

---Only the last `*` is ever backed up to, so no pattern takes more than quadratic time.
---@param tokens table
---@param text integer[]
---@return boolean
local function matches(tokens, text)
  local t, c, run_token, run_end = 1, 1, nil, 0
  while text[c] do
    local token = tokens[t]
    if token == ANY_RUN then
      t, run_token, run_end = t + 1, t, c
    elseif token == text[c] or type(token) == "function" and token(text[c]) then
      t, c = t + 1, c + 1
    elseif run_token then
      run_end = run_end + 1
      t, c = run_token + 1, run_end
    else
      return false
    end
  end
  while tokens[t] == ANY_RUN do
    t = t + 1
  end
  return tokens[t] == nil
end

---@param pattern string
---@return string[] # the pattern as it is written, and then with each of its choices made
local function expanded(pattern)
  local patterns, at = { pattern }, 1
  while patterns[at] do
    local first, last, choices = patterns[at]:find(CHOICES)
    for choice in (first and choices .. "," or ""):gmatch "([^,]*)," do
      patterns[#patterns + 1] = patterns[at]:sub(1, first - 1) .. choice .. patterns[at]:sub(last + 1)
    end
    if #patterns > MOST_CHOICES then
      errors.raise("the pattern %s has too many choices in braces; use `*` for some of them", pattern)
    end
    at = at + 1
  end
  return patterns
end

---A test for names. `*` crosses `/`, a name always matches itself, brackets and all, and an accent matches
---whether it is composed or not.
---@param pattern string|string[] with several, a name may match any
---@return fun(name: string): boolean
function glob.matcher(pattern)
  local written, compiled = {}, {}
  for _, given in ipairs(type(pattern) == "table" and pattern or { pattern }) do
    for _, text in
      ipairs(expanded(native_text.composed(given --[[@as string]])))
    do
      written[text], compiled[#compiled + 1] = true, tokens_of(text)
    end
  end
  return function(name)
    name = native_text.composed(name)
    local text = characters(name)
    for _, tokens in ipairs(compiled) do
      if matches(tokens, text) then
        return true
      end
    end
    return written[name] or false
  end
end

---@param text string
---@return boolean
function glob.has_wildcard(text)
  return (text:find "[*?]" or text:find "%[.+%]" or text:find(CHOICES)) ~= nil
end

return glob
