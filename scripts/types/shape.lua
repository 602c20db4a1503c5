---@meta atlasrun.native.shape

---@class atlasrun.Search
---@field fixed atlasrun.Image
---@field moving atlasrun.Image
---@field x integer where the moving image's top-left corner now lies from the fixed image's
---@field y integer
---@field window integer how far from there to look, along each axis

---@class atlasrun.Shift the best such place; of equal ones, the nearest
---@field x integer
---@field y integer
---@field score integer

---@class atlasrun.Skin
---@field image atlasrun.Image
---@field x integer
---@field y integer
---@field r integer
---@field g integer
---@field b integer

---@class atlasrun.Island: atlasrun.Rect
---@field label integer its index in the list
---@field ink integer
---@field faint boolean it has no pixel above the shore

---@class atlasrun.Strait between two islands with no third between them
---@field first integer
---@field second integer
---@field squared integer the distance between their nearest pixels, squared

---@class atlasrun.native.shape
local shape = {}

---Scores by the pixels that are inked in both images. Works on all cores.
---@param searches atlasrun.Search[]
---@return atlasrun.Shift[]
function shape.overlaps(searches) end

---Scores by the opaque moving pixels that land on one of nearly their colour. Works on all cores.
---@param searches atlasrun.Search[]
---@param tolerance integer in each channel
---@return atlasrun.Shift[]
function shape.matches(searches, tolerance) end

---Paints the whole picture: the ground's colour where no skin has ink, and white where all have.
---@param skins atlasrun.Skin[]
---@param picture atlasrun.Image
---@param r integer
---@param g integer
---@param b integer
---@param a integer
function shape.add_skins(skins, picture, r, g, b, a) end

---Ink no more opaque than `shore` does not join two islands. Returns nothing if there are more than `most`.
---@param image atlasrun.Image
---@param shore integer
---@param most integer
---@param without_straits boolean? saves most of the time
---@return atlasrun.Image labels, atlasrun.Island[] islands, atlasrun.Strait[] straits the narrowest first
function shape.find_islands(image, shore, most, without_straits) end

---Parts one island into the figures that touch in it. The list is empty if it holds only one.
---@param image atlasrun.Image
---@param shore integer
---@param least integer pixels in a body
---@param neck integer the thickest joint between two bodies, in % of the thinner body
---@param halfway boolean? thick joints are cut halfway between the bodies, and not where they are weakest
---@return atlasrun.Image labels, atlasrun.Island[] bodies
function shape.find_bodies(image, shore, least, neck, halfway) end

---Copies one island's pixels, and no others, with its box's corner at (x, y).
---@param target atlasrun.Image
---@param x integer
---@param y integer
---@param image atlasrun.Image
---@param labels atlasrun.Image
---@param island atlasrun.Island
function shape.copy_island(target, x, y, image, labels, island) end

return shape
