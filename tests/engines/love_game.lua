-- The main.lua of love.test.mjs: it draws scene.lua's frames once, and leaves the pixels in the working folder.
-- luacheck: std luajit+love

local function save(name, bytes)
  local file = assert(io.open(name, "wb"))
  file:write(bytes)
  file:close()
end

function love.load()
  local scene = require "scene"
  local formats = love.graphics.getImageFormats()
  for _, name in ipairs(scene.lacks or {}) do
    formats[name] = false
    love.graphics.getImageFormats = function() -- luacheck: ignore 122
      return formats
    end
  end
  local atlases = {}
  for _, place in ipairs(scene.places) do
    local name = place.atlas or scene.name
    atlases[name] = atlases[name] or love.filesystem.load("out/" .. name .. ".love.lua")().load "out"
  end
  local atlas = atlases[scene.name]
  local canvas = love.graphics.newCanvas(scene.width, scene.height)
  canvas:renderTo(function()
    love.graphics.clear(scene.ground[1] / 255, scene.ground[2] / 255, scene.ground[3] / 255)
    for _, place in ipairs(scene.places) do
      atlases[place.atlas or scene.name]:draw(
        place.name,
        place.x,
        place.y,
        place.turn,
        place.scale or scene.scale
      )
    end
  end)
  save("strip.rgba", canvas:newImageData():getString())
  save("format.txt", atlas.images[1]:getFormat())
  local shown = {}
  for index, moment in ipairs(scene.moments) do
    shown[index] = atlas:clip(moment.clip):frame_at(moment.time / 1000).name
  end
  save("shown.txt", table.concat(shown, "\0"))
  atlas:release()
  love.event.quit()
end
