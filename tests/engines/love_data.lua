-- A main.lua of love.test.mjs: it asserts what native.lua's frames carry, and leaves the events of scene.lua's plays.
-- luacheck: std luajit+love

function love.load()
  for _, name in ipairs { "hero", "hero@0.5x" } do
    local atlas = love.filesystem.load("out/" .. name .. ".love.lua")().load "out"
    local frame, slice = atlas:frame "walk/1", atlas:frame("panel").slice
    local box, list = frame.boxes.hurt, frame.meta["not a name"]
    assert(
      table.concat({ frame.width, frame.pivot[2], box.x, box.y, box.width, box.height }, " ")
        == "40 36 -8 -30 30 30"
    )
    assert(frame.points.hand.x == 18 and frame.points.hand.y == -26 and frame.boxes['end "??/'].width == 2)
    assert(
      frame.meta.damage == 3 and list[1] == 0.5 and list[2] == nil and list[3] == '*/\0"' and list[4] == false
    )
    assert(
      table.concat({ slice.left, slice.top, slice.right, slice.bottom }, " ") == "4 6 8 10"
        and not frame.slice
    )
  end
  local atlas, file =
    love.filesystem.load "out/hero.love.lua"().load "out", assert(io.open("events.txt", "w"))
  for _, play in ipairs(require("scene").plays) do
    for at = 2, #play.times do
      for _, name in
        ipairs(atlas:clip(play.clip):events_between(play.times[at - 1] / 1000, play.times[at] / 1000))
      do
        file:write(name, " ")
      end
    end
    file:write "\n"
  end
  file:close()
  love.event.quit()
end
