-- `atlasrun types [FOLDER]`: writes the definitions that lua-language-server completes and checks scripts by.
local annotations = require "atlasrun.cli.editor.annotations"
local console = require "atlasrun.context.console"
local errors = require "atlasrun.util.errors"
local fs = require "atlasrun.native.fs"
local output = require "atlasrun.output"
local path = require "atlasrun.util.path"
local stage_types = require "atlasrun.cli.editor.stage_types"

local editor = {}

local HEADER = "---@meta atlasrun\n-- Written by `atlasrun types`, for editors only."

---@return string
function editor.definitions()
  local stages = stage_types.text()
  local title = ("%s It describes atlasrun %s.\n"):format(HEADER, require "atlasrun.util.version")
  return table.concat({ title, annotations.public(stages), stages, "return atlasrun\n" }, "\n")
end

---@param operands string[]
---@param settings atlasrun.Settings
function editor.command(operands, settings)
  if operands[2] then
    errors.raise "types takes at most one folder: atlasrun types [FOLDER]"
  end
  local file = path.join(path.absolute(operands[1] or ".", path.start), "atlasrun.d.lua")
  if fs.lstat(file) and fs.read(file, #HEADER) ~= HEADER then
    errors.raise("%s is not one that atlasrun wrote; move it, or name another folder", path.show(file))
  end
  output.write({}, { { path = file, bytes = editor.definitions(), owner = "types" } }, {})
  if not settings.quiet then
    local message =
      "Wrote %s. An editor with lua-language-server finds it anywhere in the folder that it has open.\n"
    io.stdout:write(console.plain(message:format(path.show(file))))
  end
end

return editor
