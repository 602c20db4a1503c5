---@meta atlasrun.native.video

---RGBA is interleaved; the others are planes.
---@class atlasrun.native.Layout
---@field width integer
---@field height integer
---@field model "rgba"|"gray"|"yuv"|"yuva"
---@field depth integer bits a sample
---@field half_x? boolean chroma has one sample for two pixels
---@field half_y? boolean

---A site is where a halved chroma sample sits: -1 on the first of its pixels, 0 between them, 1 on the second.
---@class atlasrun.native.Conversion
---@field red number its share of luma
---@field blue number
---@field full_range boolean
---@field site_x integer
---@field site_y integer
---@field crop atlasrun.footage.Crop

---A buffer for one frame as its decoder stores it.
---@class atlasrun.native.Picture
---@field measure_site fun(self: atlasrun.native.Picture, vertical: boolean): number? nil if it cannot be told
---@field load fun(self: atlasrun.native.Picture, image: atlasrun.Image)
---@field close fun(self: atlasrun.native.Picture)

---A program that writes raw pictures to its output, a log to its errors and a listing to descriptor 3.
---@class atlasrun.native.Decoder
local Decoder = {}

---@return string? line of the log; nil at its end
function Decoder:line() end

---Starts reading pictures on a thread.
---@param layout atlasrun.native.Layout
---@param ahead integer how many may wait to be taken
function Decoder:expect(layout, ahead) end

---@param picture atlasrun.native.Picture
---@return boolean got false if the output has ended
function Decoder:take(picture) end

---After the log's end.
---@return integer status minus the signal that ended the program
---@return string listing
function Decoder:finish() end

---Kills the program if it still runs.
function Decoder:close() end

---A list of the octaves of alpha, as modules/video/alpha.h has them.
---@class atlasrun.native.AlphaSigns
---@field [integer] { pixels: integer, alpha: integer, color: integer }
---@field too_bright integer
---@field above_alpha integer the same with no allowance for compression

---@class atlasrun.native.video
---@field picture fun(): atlasrun.native.Picture
---@field convert fun(pictures: atlasrun.native.Picture[], conversion: atlasrun.native.Conversion): atlasrun.Image[]
---@field decoder fun(arguments: string[]): atlasrun.native.Decoder? nil if there is no such program
---@field finish fun(images: atlasrun.Image[], premultiplied: boolean, profile: string?) makes them straight sRGB, in place
---@field alpha_signs fun(image: atlasrun.Image): atlasrun.native.AlphaSigns
---@field size_fits fun(width: integer, height: integer): true?, string? the limits, and the memory that is left
---@field most_pixels fun(): integer that one frame may have
---@field crc32 fun(bytes: string): integer as PNG has it
---@field give_back_memory fun() to the system, after a long video
local video = {}

return video
