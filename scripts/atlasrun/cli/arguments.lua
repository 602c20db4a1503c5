-- The command line, parsed.
local errors = require "atlasrun.util.errors"
local host = require "atlasrun.native.host"
local path = require "atlasrun.util.path"
local settings = require "atlasrun.context.settings"
local suggest = require "atlasrun.util.suggest"

---@class atlasrun.Flag
---@field name string
---@field value string? what its value is called, if it takes one
---@field read? fun(text: string): any
---@field help string? one without is for atlasrun's own use

local arguments = {}

---@param text string
---@return string
local function read_path(text)
  return path.absolute(text, path.start)
end

---@param text string
---@return atlasrun.Override
local function read_override(text)
  return require("atlasrun.options.overrides").parse(text) -- loaded late, for a skipped run's sake
end

---@param text string
---@return integer
local function read_jobs(text)
  local count = text:find "^%d+$" and math.tointeger(tonumber(text))
  if not count or count < 1 then
    errors.raise("--jobs takes a whole number of at least 1, not '%s'", text)
  end
  return math.min(count --[[@as integer]], host.limits.threads)
end

---@param text string
---@return integer
local function read_memory(text)
  local number, unit = text:upper():match "^(%d+%.?%d*) ?([MG]?)I?B?$"
  local bytes = number and tonumber(number) * (unit == "G" and 1 << 30 or 1 << 20)
  if not bytes or bytes < 1 << 20 or bytes > 1 << 60 then
    errors.raise("--max-memory takes a size such as 500M or 16G, not '%s'", text)
  end
  return math.floor(bytes)
end

---@type atlasrun.Flag[]
arguments.FLAGS = {
  { name = "out", value = "DIR", read = read_path, help = "write here, in place of every pipeline's `out`" },
  {
    name = "set",
    value = "STAGE.OPTION=VALUE",
    read = read_override,
    help = "change an option; PIPELINE: before it limits it to one pipeline",
  },
  { name = "jobs", value = "N", read = read_jobs, help = "threads to use; by default one a core" },
  {
    name = "max-memory",
    value = "SIZE",
    read = read_memory,
    help = "the most that pixels may take, such as 16G",
  },
  { name = "report", value = "FILE", read = read_path, help = "write the closing report as JSON too" },
  { name = "quiet", help = "print only warnings and errors" },
  { name = "force", help = "run every step, even if nothing has changed" },
  { name = "watch", help = "run again whenever the script or an input changes" },
  { name = "watcher", value = "FILE", read = tostring },
  { name = "depfile", value = "FILE", read = read_path, help = "list the inputs there, for Make or Ninja" },
  { name = "version", help = "print the version" },
  { name = "help", help = "print this" },
}

---@param word string
---@param name string
---@return atlasrun.Flag
local function find_flag(word, name)
  local names = {}
  for _, flag in ipairs(arguments.FLAGS) do
    if word == "--" .. flag.name or word == "-h" and flag.name == "help" then
      return flag
    end
    names[#names + 1] = flag.help and flag.name
  end
  local nearest = suggest.nearest(name, names)
  local hint = nearest and ("did you mean --%s?"):format(nearest)
  return errors.raise(
    "unknown option %s; %s",
    word,
    hint or "`atlasrun help` lists them, and a script's own go after --"
  )
end

---@param words string[]
---@return string[] # the words that are not options; the options go into the settings
function arguments.parse(words)
  local operands, index = {}, 1
  while words[index] and words[index] ~= "--" do
    local word = words[index]
    if word:find "^%-." then
      local head, value = word:match "^([^=]*)=(.*)$"
      local flag = find_flag(head or word, (head or word):match "^%-*(.*)$")
      if flag.value and not value then
        index = index + 1
        value = not (words[index] or "--"):find "^%-%-" and words[index] or nil
      end
      if flag.value and (value or "") == "" then
        errors.raise("--%s needs a value: --%s %s", flag.name, flag.name, flag.value)
      elseif value and not flag.value then
        errors.raise("--%s takes no value; leave out '=%s'", flag.name, value)
      elseif flag.name == "set" then
        table.insert(settings.overrides, flag.read(value))
      else
        settings[flag.name:gsub("%-", "_")] = not flag.value or flag.read(value)
        settings.typed_out = flag.name == "out" and value or settings.typed_out
      end
    else
      operands[#operands + 1] = word
    end
    index = index + 1
  end
  settings.literal_arguments = math.max(#words - index, 0)
  return table.move(words, index + 1, #words, #operands + 1, operands)
end

return arguments
