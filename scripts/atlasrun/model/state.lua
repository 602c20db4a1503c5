-- What the library keeps about a job beside the fields that scripts see.

---@class atlasrun.Line one step's row in the report
---@field name string
---@field seconds number
---@field counts table<string, number>
---@field labels string[] the counts' order
---@field error_sum integer the colour error added to solid pixels, summed over three channels
---@field error_pixels integer

---@class atlasrun.JobState
---@field target { name: string, out: string, write: boolean }? as the pipeline was started
---@field names table<string, atlasrun.Frame> the last frame added under each name
---@field added integer how many frames have been added
---@field serials table<atlasrun.Frame, integer|false> the count at which each came; false once it is removed
---@field holders table<atlasrun.Image, atlasrun.Frame> the frame that each image was added with
---@field private_images table<atlasrun.Image, true> those that no script supplied
---@field files { name: string, bytes: string }[]
---@field read { files: integer, bytes: integer } the image files that frames came from
---@field lines atlasrun.Line[]
---@field line atlasrun.Line? of the step that is running
---@field notes string[]
---@field warnings string[]
---@field done table<string, true> the built-in stages that have run, or been stood in for
---@field reference { name: string, image: atlasrun.Image, data: boolean? }[]?
---@field ink integer? of the reference
---@field edited boolean? a script's stage has run since the pieces were last tidied
---@field exposed boolean? a script has had the job in its hands
---@field tolerance number?
---@field proof atlasrun.Proof?
---@field exported atlasrun.Proof? the one that the first export was made from
---@field fresh boolean? nothing has run since the proof was made
---@field result atlasrun.Result? once the pipeline has ended
---@field reopened boolean?

---@type table<atlasrun.Job, atlasrun.JobState>
return setmetatable({}, { __mode = "k" })
