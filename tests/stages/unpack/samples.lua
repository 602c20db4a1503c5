-- One small atlas in each format. Its page holds a 3x2 picture four times: upright, clockwise, anticlockwise, and
-- upside down.
local atlas = require "atlasrun"

local samples = {}

local function drawn(rows)
  return atlas.image(#rows[1], #rows):map(function(_, _, _, _, x, y)
    local code = rows[y + 1]:byte(x + 1)
    if code ~= ("."):byte() then
      return code, 2 * code, 9, 255
    end
  end)
end

samples.page = drawn { "abc.da.cf.fed", "def.eb.be.cba", "....fc.ad...." }
samples.whole = drawn { "abc", "def" }
samples.cell = drawn { "......", ".abc..", ".def..", "......", "......" }

local TRIM =
  '"trimmed": true, "spriteSourceSize": {"x": 1, "y": 1, "w": 3, "h": 2}, "sourceSize": {"w": 6, "h": 5}'
local UPRIGHT = '"frame": {"x": 0, "y": 0, "w": 3, "h": 2}, "rotated": false, ' .. TRIM
local TURNED = '"frame": {"x": 4, "y": 0, "w": 3, "h": 2}, "rotated": true, ' .. TRIM

samples.texts = {
  ["hash.json"] = ([[
{"frames": {
  "run_10.png": {%s, "pivot": {"x": 0.5, "y": 1}},
  "run_9.png": {%s, "borders": {"left": 1, "top": 2, "right": 3, "bottom": 0}},
  "logo.png": {"frame": {"x": 0, "y": 0, "w": 3, "h": 2}}
}, "meta": {"image": "page.png", "size": {"w": 13, "h": 3}, "related_multi_packs": null, "scale": "1"}}
]]):format(UPRIGHT, TURNED),
  ["multi.json"] = ([[
{"textures": [
  {"image": "page.png", "frames": [{"filename": "run_1", %s}]},
  {"image": "page.png", "frames": [{"filename": "run_2", %s, "scale9Borders": {"x": 1, "y": 2, "w": 2, "h": 3}}]}
]}
]]):format(UPRIGHT, TURNED),
  ["aseprite.json"] = ([[
{"frames": {
  "up": {%s, "duration": 100},
  "mid": {%s, "duration": 50},
  "down": {%s, "duration": 200}
}, "meta": {"app": "https://www.aseprite.org/", "image": "C:\\art\\page.png",
  "frameTags": [
    {"name": "bob", "from": 0, "to": 2, "direction": "pingpong"},
    {"name": "back", "from": 1, "to": 2, "direction": "reverse", "repeat": "1"}],
  "slices": [{"name": "hit", "keys": [{"frame": 1, "bounds": {"x": 1, "y": 1, "w": 3, "h": 2}, "pivot": {"x": 1, "y": 2}}]}]
}}
]]):format(UPRIGHT, UPRIGHT, UPRIGHT),
  ["old.atlas"] = [[

page.png
size: 13,3
format: RGBA8888
filter: Nearest,Nearest
repeat: none
run
  rotate: true
  xy: 7, 0
  size: 3, 2
  orig: 6, 5
  offset: 1, 2
  index: 10
run
  rotate: false
  xy: 0, 0
  size: 3, 2
  orig: 6, 5
  offset: 1, 2
  index: 9
bar
  rotate: false
  xy: 0, 0
  size: 3, 2
  split: 1, 0, 0, 1
  pad: 0, 1, -1, -1
  orig: 3, 2
  offset: 0, 0
  index: -1
]],
  ["new.atlas"] = [[
page.png
size:13,3
a
bounds:7,0,3,2
offsets:1,2,6,5
rotate:90
b
bounds:10,0,3,2
rotate:180
origin:4,-2

page.png
c
bounds:4,0,3,2
rotate:270
]],
  ["sparrow.xml"] = [[
<?xml version="1.0" encoding="UTF-8"?>
<TextureAtlas imagePath="page.png">
  <SubTexture name="r&amp;d0000" x="0" y="0" width="3" height="2" frameX="-1" frameY="-1" frameWidth="6" frameHeight="5" pivotX="2.5" pivotY="4"/>
  <!-- <SubTexture name="gone" x="0" y="0" width="3" height="2"/> -->
  <SubTexture name='r&#38;d0001' x="4" y="0" width="2" height="3" rotated="true" frameX="-1" frameY="-1" frameWidth="6" frameHeight="5"/>
</TextureAtlas>
]],
  ["map.json"] = [=[
{"format": "atlasrun", "version": 1,
 "pages": [{"image": "page.png", "width": 13, "height": 3}],
 "pieces": [[0, 0, 0, 3, 1], [0, 10, 0, 3, 1]],
 "frames": [{"name": "a", "size": [6, 5], "box": [1, 1, 3, 2], "pivot": [3, 5], "draws": [[0, 0, 0], [1, 0, 1, 1]],
   "boxes": {"hit": [1, 1, 2, 2]}, "points": {"eye": [2, 1]}, "slice": [1, 1, 1, 1], "meta": {"k": [{}, []]}}],
 "clips": {"c": {"frames": [0, 0], "durations": [10, 20], "loop": false, "events": [[1, "step"]]}}}
]=],
}

return samples
