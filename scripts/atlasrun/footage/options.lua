-- What a reader of video can be told, declared as a stage's options are.
local host = require "atlasrun.native.host"

---@type atlasrun.Option[]
return {
  { name = "from", type = "number", min = 0, max = 1e7, help = "start this many seconds in" },
  { name = "to", type = "number", min = 0, max = 1e7, help = "stop before the frame at this many seconds" },
  {
    name = "fps",
    type = "number",
    min = 0.001,
    max = 1000,
    group = "rate",
    help = "resample to this many frames a second",
  },
  {
    name = "count",
    type = "integer",
    min = 1,
    max = host.limits.frames,
    group = "rate",
    help = "resample to this many frames, evenly spaced",
  },
  {
    name = "crop",
    type = "rect",
    max = host.limits.side,
    help = "keep only this part of the upright picture",
  },
  {
    name = "matrix",
    type = "choice",
    choices = { "auto", "bt601", "bt709", "bt2020" },
    default = "auto",
    help = "the colour matrix; auto takes the file's tag, or else bt709 for HD and bt601 below",
  },
  {
    name = "range",
    type = "choice",
    choices = { "auto", "limited", "full" },
    default = "auto",
    help = "the range of levels; auto takes the file's tag, or else limited",
  },
  {
    name = "chroma",
    type = "choice",
    choices = { "auto", "left", "center", "topleft" },
    default = "auto",
    help = "where the half-size colour samples sit; auto measures it unless the file is explicit",
  },
  {
    name = "color",
    type = "choice",
    choices = { "srgb", "stored" },
    default = "srgb",
    help = 'another colour space is converted to sRGB; "stored" keeps the values, for mattes and other data',
  },
  {
    name = "alpha",
    type = "choice",
    choices = { "auto", "straight", "premultiplied" },
    default = "auto",
    help = "whether the stored colour is already multiplied by its alpha; auto measures it",
  },
}
