-- Runs one of the fuzzers in lua/ inside the host; `run` starts it. A fuzzer is a function of a case.
local console = require "atlasrun.context.console"
local fs = require "atlasrun.native.fs"
local host = require "atlasrun.native.host"

local name, scratch, seeds, seconds, seed, only = ...
local HANG_SECONDS = 20

local home = require("atlasrun.context.settings").folder
package.path = ("%s/?.lua;%s/../?.lua;%s"):format(home, home, package.path)
local new_case, fuzzer = require "case", require("lua." .. name)
local folder, marker = scratch .. "/work", assert(io.open(scratch .. "/case", "w"))
assert(fs.make_folder(folder))
console.warn = function() end

local deadline
local function watch_for_hang()
  if host.usage().processor_seconds > deadline then
    deadline = math.huge
    io.stderr:write(debug.traceback("no end in sight", 2), "\n")
    os.exit(1)
  end
end

local seen, totals = {}, { cases = 0, calls = 0, refused = 0, findings = 0 }

local function try(number)
  marker:seek "set"
  marker:write(("%20d"):format(number)):flush()
  deadline = host.usage().processor_seconds + HANG_SECONDS
  local case = new_case(number, folder, seeds, only ~= "")
  local done, problem = xpcall(fuzzer, debug.traceback, case)
  case:expect(done, tostring(problem):match "[^\n]*", problem)
  for _, finding in ipairs(case.findings) do
    if not seen[finding.kind] then
      seen[finding.kind], totals.findings = true, totals.findings + 1
      print(
        ("%s: %s"):format(
          name,
          console.plain(case.replayed and finding.text or finding.text:match("[^\n]*"):sub(1, 300))
        )
      )
      print(("  replay: make fuzz FUZZ=%s FUZZ_CASE=%d"):format(name, number))
      io.stdout:flush()
    end
  end
  totals.cases, totals.calls, totals.refused =
    totals.cases + 1, totals.calls + case.calls, totals.refused + case.refused
end

debug.sethook(watch_for_hang, "", 1000000)
if only ~= "" then
  try(assert(math.tointeger(tonumber(only)), "FUZZ_CASE must be a case's number"))
else
  local ending = host.clock() + tonumber(seconds)
  repeat
    try(tonumber(seed) * 1000000 + totals.cases)
  until host.clock() > ending
end
debug.sethook()

require "support.fresh_run"(home)
marker:close()
fs.remove(scratch .. "/case")
local refused = 100 * totals.refused // math.max(totals.calls, 1)
print(
  ("%s: %d cases (%d calls, %d%% refused), %s findings"):format(
    name,
    totals.cases,
    totals.calls,
    refused,
    totals.findings > 0 and totals.findings or "no"
  )
)
os.exit(totals.findings == 0 and 0 or 1)
