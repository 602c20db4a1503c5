local support = require "support"

local function run(text)
  local box = support.sandbox()
  box:write("s.lua", text)
  return box:run "s.lua"
end

describe("a script that was saved on Windows", function()
  it("runs with a byte order mark, CRLF, and a code page in its comments", function()
    for _, text in ipairs { '\xef\xbb\xbfprint "\u{e9}"\r\n', '-- caf\xe9\r\nprint "\u{e9}"\r\n' } do
      local result = run(text)
      assert.same({ 0, "\u{e9}\n" }, { result.status, result.out })
      assert.is_nil(result.err:find "UTF%-8")
    end
  end)

  it("is told to be saved as UTF-8 where the encoding matters", function()
    local wide = ("print(1)"):gsub(".", "%0\0")
    for _, text in ipairs { 'print "caf\xe9"', "print \x93a\x94", "\xff\xfe" .. wide, wide } do
      support.contains(run(text).err, "s.lua is ", "save it as UTF-8")
    end
  end)
end)
