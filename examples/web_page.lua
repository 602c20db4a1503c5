-- A stage that adds NAME.html: a template with its scripts and the encoded pages inside it. Such a page opens
-- from disk, where a browser would refuse WebGL an image file.
local atlas = require "atlasrun"

---@param name string
---@return string
local function read(name)
  local file <close> = assert(io.open(atlas.depend(name), "rb"))
  return file:read "a"
end

return atlas.stage {
  name = "web_page",
  summary = "add a page that holds its scripts and the atlas's images",
  phase = "output",
  options = {
    template = { type = "path", position = 1, required = true, help = "an HTML file with {{images}} in it" },
  },
  run = function(job, options)
    local urls = {}
    for index, page in ipairs(job.pages) do
      urls[index] = ('"data:image/%s;base64,%s"'):format(page.format, atlas.base64(page.bytes))
    end
    local folder = options.template:match "^.*/"
    local html = read(options.template):gsub('(<script[^>]*) src="([^"]+)">', function(tag, source)
      return tag .. ">" .. read(folder .. source)
    end)
    job:add_file(job.name .. ".html", (html:gsub("{{images}}", "[" .. table.concat(urls, ",") .. "]")))
  end,
}
