-- Prints what the Makefile generates from the stages' declarations: `atlasrun scripts/generate.lua docs|types`.
local help = require "atlasrun.cli.help"
local pipeline = require "atlasrun.engine.pipeline"

---@param text string
---@return string # safe in a table's cell; what stands in backticks is left alone
local function markdown(text)
  return (
    ("`" .. text .. "`")
      :gsub("`([^`]*)`", function(plain)
        return "`" .. plain:gsub("[*<\\]", "\\%0") .. "`"
      end)
      :sub(2, -2)
      :gsub("|", "\\|")
  )
end

---@param title string
---@param summary string
---@param declared atlasrun.Option[]
local function print_section(title, summary, declared)
  print(("\n%s\n\n%s."):format(title, markdown(summary:gsub("^%l", string.upper))))
  print(declared[1] and "\n| Option | Does | Takes |\n|---|---|---|" or "\nIt has no options.")
  for _, row in ipairs(help.rows_of(declared)) do
    print(("| `%s` | %s | %s |"):format(row.name, markdown(row.help), markdown(row.terms)))
  end
end

local function print_docs()
  print "# Stages\n\n<!-- Generated from the stages' declarations by `make docs`. Edit those, not this page. -->\n"
  print "`atlasrun help STAGE` prints the same. `--set STAGE.OPTION=VALUE` changes any option for one run.\n"
  print "| Kind | Stages |\n|---|---|"
  for _, phase in ipairs(help.PHASES) do
    local links = {}
    for index, stage in ipairs(help.stages_of(phase.name)) do
      links[index] = ("[%s](#%s)"):format(stage.name, stage.name)
    end
    print(("| %s | %s |"):format(phase.title, table.concat(links, ", ")))
  end
  print_section(
    "## A pipeline's own fields",
    'these stand beside the steps in `atlas.pipeline "name" { ... }`',
    pipeline.FIELDS
  )
  for _, phase in ipairs(help.PHASES) do
    print("\n## " .. phase.title)
    for _, stage in ipairs(help.stages_of(phase.name)) do
      print_section("### " .. stage.name, stage.summary, stage.options)
    end
  end
end

if arg[1] == "docs" then
  print_docs()
else -- the stages alone, since the checkout has the other types in its source
  print(
    "---@meta\n\n---@class atlasrun\nlocal atlasrun = {}\n\n"
      .. require("atlasrun.cli.editor.stage_types").text()
  )
end
