-- A job's methods for dicers and packers.
local errors = require "atlasrun.util.errors"
local host = require "atlasrun.native.host"
local jobs = require "atlasrun.model.job"
local native_image = require "atlasrun.native.image"
local options = require "atlasrun.options"

---@class atlasrun.Job
local Job = jobs.methods

---Cuts a piece from a frame, and draws it there. Empty the frame's `draws` first, to replace its old pieces.
---@param index integer the frame's
---@param x integer
---@param y integer
---@param width integer
---@param height integer
---@return integer # the piece's index
function Job:add_piece(index, x, y, width, height)
  jobs.freeze(jobs.parts(self, "add_piece"))
  local frame = self.frames[options.integer("job:add_piece", "frame", index, 1, #self.frames)]
  x = options.integer("job:add_piece", "x", x, 0, frame.image.width - 1)
  y = options.integer("job:add_piece", "y", y, 0, frame.image.height - 1)
  width = options.integer("job:add_piece", "width", width, 1, frame.image.width - x)
  height = options.integer("job:add_piece", "height", height, 1, frame.image.height - y)
  table.insert(self.pieces, { frame = index, x = x, y = y, width = width, height = height })
  table.insert(frame.draws, { piece = #self.pieces, x = x, y = y, turn = 0 })
  return #self.pieces
end

---@param width integer
---@param height integer
---@return integer # the new, clear page's index
function Job:add_page(width, height)
  jobs.freeze(jobs.parts(self, "add_page"))
  width = options.integer("job:add_page", "width", width, 1, host.limits.side)
  height = options.integer("job:add_page", "height", height, 1, host.limits.side)
  table.insert(self.pages, { image = native_image.new(width, height), border = self.border })
  return #self.pages
end

---Puts a piece on a page, and copies its pixels there. Leave `border` pixels free all round it.
---@param piece atlasrun.Piece
---@param page integer
---@param x integer
---@param y integer
---@param turn integer? 5 stores it turned clockwise, 6 anticlockwise
function Job:place(piece, page, x, y, turn)
  jobs.parts(self, "place")
  local frame = type(piece) == "table" and self.frames[piece.frame]
  if not frame then
    return errors.raise("job:place takes an entry of job.pieces first, not %s", options.show(piece))
  end
  page = options.integer("job:place", "page", page, 1, #self.pages)
  local target = self.pages[page]
  x = options.integer("job:place", "x", x, 0, target.image.width - 1)
  y = options.integer("job:place", "y", y, 0, target.image.height - 1)
  turn = options.integer("job:place", "turn", turn or 0, 0, 7)
  target.image:paste(frame.image, x, y, piece.x, piece.y, piece.width, piece.height, turn)
  piece.page, piece.page_x, piece.page_y, piece.turn = page, x, y, turn
  target.data = target.data or frame.data
end
