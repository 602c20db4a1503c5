-- What `require "atlasrun"` gives a script: the API, with the built-in stages and exporters in it.
require "atlasrun.stages"

return require "atlasrun.api"
