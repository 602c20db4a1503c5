-- What the files of `images` will become, found without decoding more than the nine-slices.
local atlas = require "atlasrun.api"
local footage = require "atlasrun.footage"
local nine_patch = require "atlasrun.stages.pictures.nine_patch"
local numbering = require "atlasrun.stages.shared.numbering"

---@class atlasrun.ListedPicture: atlasrun.PictureFile
---@field frames integer
---@field clip string?
---@field patch atlasrun.NinePatch? its size is then that inside the guides
---@field warning string?

local listing = {}

---@param file atlasrun.ListedPicture
local function read_guides(file)
  local shown = atlas.path.show(file.path)
  file.patch = nine_patch.read(atlas.codec.load({ file.path }, "stored")[1], file.path)
  if not file.patch then
    file.warning = shown .. " is named as a nine-slice but has no black guides, so it is read as it is"
    return
  elseif file.patch.several then
    file.warning = shown .. " marks several parts to stretch; a nine-slice has one, so the longest is taken"
  end
  file.name, file.width, file.height = file.name:sub(1, -3), file.width - 2, file.height - 2
end

---"step.9" beside "step.8" is a ninth frame.
---@param files atlasrun.ListedPicture[]
local function find_nine_patches(files)
  local numbered, named = {}, {}
  for _, file in ipairs(files) do
    local stem, number = file.name:match "^(.*)%.(%d+)$"
    numbered[stem and number ~= "9" and stem:lower() or false], named[file.name] = true, file
  end
  for _, file in ipairs(files) do
    local stem = not file.animated and file.name:match "^(.*[^/])%.9$"
    if stem and not numbered[stem:lower()] then
      read_guides(file)
      if file.patch and named[stem] then
        local text = "%s and %s would both be the frame '%s'; rename or remove one"
        atlas.fail(text, atlas.path.show(file.path), atlas.path.show(named[stem].path), stem)
      end
    end
  end
end

---@param files atlasrun.ListedPicture[]
---@param fallback string
local function find_clips(files, fallback)
  local stills, names, animations = {}, {}, {}
  for _, file in ipairs(files) do
    if file.frames > 1 then
      file.clip, animations[file.name] = file.name, file
    else
      stills[#stills + 1], names[#names + 1] = file, file.name
    end
  end
  local clips = numbering.clips(names, fallback)
  for index, file in ipairs(stills) do
    file.clip = clips[index]
    if animations[file.clip] then
      local text = "%s and %s would both make the clip '%s'; rename one, or leave one out with a glob such as "
        .. '"**/*.png"'
      atlas.fail(text, atlas.path.show(animations[file.clip].path), atlas.path.show(file.path), file.clip)
    end
  end
end

---@param found atlasrun.PictureFile[] they are filled in
---@param root string the folder that their names count from
---@param options { prefix: string?, clip: string? }
---@return atlasrun.ListedPicture[]
function listing.of(found, root, options)
  local files = found --[=[@as atlasrun.ListedPicture[]]=]
  for _, file in ipairs(files) do
    file.name, file.frames, file.clip = (options.prefix or "") .. file.name, 1, options.clip
    if file.animated then
      local facts = footage.describe(file.path)
      file.width, file.height, file.frames = facts.width, facts.height, facts.frames
    end
  end
  find_nine_patches(files)
  if not options.clip then
    find_clips(files, atlas.path.base(root) == "" and "frames" or atlas.path.base(root))
  end
  return files
end

---@param file atlasrun.ListedPicture
---@return atlasrun.Image # its first frame
function listing.sample(file)
  local image = file.animated and footage.frame(file.path) or atlas.load_image(file.path)
  return file.patch and image:crop(1, 1, file.width, file.height) or image
end

return listing
