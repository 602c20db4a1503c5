-- A small person whose feet are known.
local figures = require "support.figures"

local people = {}

local block = figures.block

-- 80 px tall, with the point between its feet at (x, y) of the cell. `reach` stretches an arm to the right, `lean`
-- moves all above the legs, and `parts` are drawn too.
function people.person(pose)
  local x, y, lean = pose.x or 60, pose.y or 100, pose.lean or 0
  return figures.sheet(pose.width or 140, pose.height or 120, {
    { block(6, 30), x - 9, y - 30 },
    { block(6, 30), x + 3, y - 30 },
    { block(24, 36), x - 12 + lean, y - 66 },
    { block(14, 14), x - 7 + lean, y - 80 },
    { block(13 + (pose.reach or 0), 4), x + lean, y - 60 },
    table.unpack(pose.parts or {}),
  })
end

function people.clip(name, poses, list)
  local images = {}
  for index, pose in ipairs(poses) do
    images[index] = type(pose) == "table" and people.person(pose) or pose
  end
  return figures.clip(name, images, list)
end

-- Where the top left corner of each frame's head is drawn, as "x,y" from the pivot.
function people.heads(job)
  local list = {}
  for index, frame in ipairs(job.frames) do
    local _, top = frame.image:ink_box()
    local left = frame.image:crop(0, top, frame.image.width, 1):ink_box()
    list[index] = ("%g,%g"):format(left - frame.pivot[1], top - frame.pivot[2])
  end
  return list
end

function people.each(job, read)
  local list = {}
  for index, frame in ipairs(job.frames) do
    list[index] = read(frame)
  end
  return list
end

return people
