-- The text of the user's Lua files, for the mistakes that only show there.
local script_text = {}

---@type table<string, string[]> each file's lines without their comments, by chunk name
local sources = {}

---@param chunk string
---@param text string
function script_text.add(chunk, text)
  local lines = {}
  for line in (text:gsub("\r\n?", "\n") .. "\n"):gmatch "([^\n]*)\n" do
    lines[#lines + 1] = line:gsub("%-%-.*", "")
  end
  sources[chunk] = lines
end

---@param place debuginfo
---@return string before the code up to that line, from the last line before it that has any
---@return string line
---@return string after the next line
function script_text.around(place)
  local lines, at = sources[place.source] or {}, place.currentline
  local earlier = at - 1
  while lines[earlier] and not lines[earlier]:find "%S" do
    earlier = earlier - 1
  end
  return (lines[earlier - 1] or "") .. " " .. (lines[earlier] or "") .. " ",
    lines[at] or "",
    " " .. (lines[at + 1] or "")
end

return script_text
