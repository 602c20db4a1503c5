-- Options that mean the same for every source of pictures.
return {
  prefix = {
    name = "prefix",
    type = "string",
    help = 'put before the name of each frame and clip, such as "hero/", to keep two sources apart',
  },
  color = {
    name = "color",
    choices = { "srgb", "stored" },
    default = "srgb",
    help = 'a colour profile is converted to sRGB; "stored" keeps the values, for normal maps and other data',
  },
}
