-- Which of a file's layers are drawn.
local atlas = require "atlasrun.api"

---@class atlasrun.aseprite.Pattern
---@field option string
---@field text string
---@field matches fun(name: string): boolean
---@field used boolean?

---@class atlasrun.aseprite.Layers a choice, and what it has met in the files so far
---@field private patterns atlasrun.aseprite.Pattern[]
---@field private takes_all boolean
---@field private paths table<string, true>
local Layers = {}
Layers.__index = Layers

-- A path is cut to its last bytes, so that deep groups with long names cannot multiply a file's size.
local LONGEST_PATH = 1024

---@param options { layers: (string|string[])?, hide: (string|string[])? }
---@return atlasrun.aseprite.Layers
function Layers.new(options)
  local patterns = {}
  for _, option in ipairs { "layers", "hide" } do
    local given = options[option]
    for _, text in ipairs(type(given) == "table" and given or { given }) do
      patterns[#patterns + 1] = { option = option, text = text, matches = atlas.text.matcher(text) }
    end
  end
  return setmetatable({ patterns = patterns, takes_all = not options.layers, paths = {} }, Layers)
end

---@private
---@param name string
---@param path string
---@return { layers: boolean?, hide: boolean?, named: boolean? } # the options that match; `named` is with no wildcard
function Layers:judge(name, path)
  local verdict = {}
  for _, pattern in ipairs(self.patterns) do
    if pattern.matches(name) or pattern.matches(path) then
      local is_exact = pattern.text == name or pattern.text == path or not pattern.text:find "[*?[]"
      pattern.used, verdict[pattern.option] = true, true
      verdict.named = verdict.named or pattern.option == "layers" and is_exact
    end
  end
  return verdict
end

---A group's choice holds for its content. A layer that is hidden in the file is drawn only if it is named in full.
---@param layers atlasrun.AsepriteLayer[]
---@return boolean[] # for each layer
---@return boolean # whether any is drawn
function Layers:shown(layers)
  local states, shown, any = { [0] = { visible = true, chosen = self.takes_all } }, {}, false
  for index, layer in ipairs(layers) do
    local outer = states[layer.parent or 0]
    local path = (outer.path and outer.path .. "/" .. layer.name or layer.name):sub(-LONGEST_PATH)
    local verdict = self:judge(layer.name, path)
    local state = {
      path = path,
      visible = verdict.named or outer.visible and layer.visible,
      chosen = outer.chosen or verdict.layers,
      hidden = outer.hidden or verdict.hide,
    }
    shown[index] = state.visible and state.chosen and not (state.hidden or layer.reference or layer.group)
      or false
    states[index], self.paths[path], any = state, true, any or shown[index]
  end
  return shown, any
end

---A pattern that matches nothing is a slip, which would give the wrong pictures.
---@param place string what the files are called in a message
function Layers:check_used(place)
  for _, pattern in ipairs(self.patterns) do
    if not pattern.used then
      local hint = atlas.text.hint(pattern.text, atlas.text.keys(self.paths), "layers")
      atlas.fail("`%s` has '%s', which matches no layer in %s; %s", pattern.option, pattern.text, place, hint)
    end
  end
end

return Layers
