local backdrop_option = require "atlasrun.stages.shared.backdrop_option"

---@type atlasrun.StageDeclaration
return {
  name = "despill",
  check = backdrop_option.check,
  plan = function(options, plan, use)
    local key = plan:find "key"
    if type(options.color) == "table" or key and key.index < use.index or plan:is_open(1, use.index) then
      return nil
    end
    return key and "it cannot come before key, which measures the shade; did you mean to put it after key?"
      or "it needs the backdrop's shade; did you mean to put atlas.key {} before it? For frames that were "
        .. 'keyed elsewhere, name the shade, as in color = "green"'
  end,
}
