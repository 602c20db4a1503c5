-- Engines batch quads until the page changes. A frame's draws never overlap, so they may come in any order.
local batching = {}

---Puts each frame's draws in the order of their pages.
---@param map atlasrun.Map
---@return atlasrun.Map # the same one
function batching.by_page(map)
  for _, frame in ipairs(map.frames) do
    local place = {}
    for index, draw in ipairs(frame.draws) do
      place[draw] = map.pieces[draw[1] + 1][1] * #frame.draws + index
    end
    table.sort(frame.draws, function(first, second)
      return place[first] < place[second]
    end)
  end
  return map
end

return batching
