local support = require "support"

-- A machine whose PATH is one folder of stand-ins: it has all that a demo needs but ffmpeg.
local function machine(programs)
  local box = support.sandbox()
  for _, name in ipairs { "cc", "pkg-config", "pngquant" } do
    programs[name] = ":"
  end
  for name, body in pairs(programs) do
    box:write("bin/" .. name, "#!/bin/sh\n" .. body .. "\n")
  end
  box:shell 'chmod +x bin/*; for name in env flock mktemp rm tail cp true; do ln -s "$(which $name)" bin; done'
  return box, ('PATH="$PWD/bin" %s'):format(support.quote(support.root .. "/scripts/setup"))
end

local APT = 'echo "$*" >> calls; case "$*" in *install*) cp bin/cc bin/ffmpeg ;; esac'

describe("scripts/setup", function()
  it("says what it installs, does so once, and is then silent", function()
    local box, setup = machine { id = "echo 0", ["apt-get"] = APT }
    assert.same({ status = 0, out = "", err = "" }, box:shell(setup .. " build"))
    support.contains(box:shell(("%s demo & %s demo; wait"):format(setup, setup)).out, "Installing", "ffmpeg")
    assert.same({ status = 0, out = "", err = "" }, box:shell(setup .. " demo"))
    assert.matches("^[^\n]* update\n[^\n]* install [^\n]* ffmpeg\n$", box:read "calls")
  end)

  it("goes through sudo for anyone but root", function()
    local box, setup = machine { id = "echo 1000", ["apt-get"] = APT, sudo = 'echo "$*" >> sudoed; "$@"' }
    assert.equal(0, box:shell(setup .. " demo").status)
    assert.matches("apt%-get .* install .* ffmpeg", box:read "sudoed")
  end)

  it("finds clang's fuzzer runtime by linking it, wherever clang says that it lies", function()
    for link, status in pairs { ["exit 0"] = 0, ["exit 1"] = 1 } do
      local clang = 'case "$*" in -print*) echo /nonexistent ;; *fuzzer*) ' .. link .. " ;; esac"
      local box, setup = machine { id = "echo 0", ffmpeg = ":", clang = clang }
      local result = box:shell(setup .. " fuzz")
      assert.same({ status, status == 1 }, { result.status, result.err:find "libclang%-rt%-dev" ~= nil })
    end
  end)

  for name, case in pairs {
    ["without apt-get"] = { { id = "echo 0" }, "Debian names): ffmpeg" },
    ["without sudo"] = { { id = "echo 1000", ["apt-get"] = APT }, "apt-get install ffmpeg" },
    ["when apt-get fails"] = { { id = "echo 0", ["apt-get"] = "echo no mirror; exit 100" }, "no mirror" },
    ["when the install does not help"] = { { id = "echo 0", ["apt-get"] = ":" }, "cannot be used: ffmpeg" },
  } do
    it("stops and says what to do " .. name, function()
      local box, setup = machine(case[1])
      local result = box:shell(setup .. " demo")
      assert.equal(1, result.status)
      support.contains(result.err, case[2])
    end)
  end
end)
