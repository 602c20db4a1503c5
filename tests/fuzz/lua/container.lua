-- Video files: the sniffing, the checks for truncation, and the whole of reading GIF, APNG and animated WebP.
local containers = require "atlasrun.footage.containers"
local footage = require "atlasrun.footage"
local native = require "atlasrun.native.video"

-- stylua: ignore
local WORDS = {
  "moov", "moof", "mdat", "trak", "elst", "vide", "pict", "stts", "colr", "prof", "tref", "auxl", "strh", "\0\0\0\1mdat", "IHDR", "acTL", "fcTL", "fdAT", "IDAT", "IEND", "PLTE",
  "tRNS", "RIFF", "LIST", "ANMF", "VP8X", "\x1A\x45\xDF\xA3", "\x18\x53\x80\x67", "\1\255\255\255\255\255\255\255", "!\xF9", ",", ";",
}

-- Changes whole chunks, and keeps their lengths and checksums right.
local function mutate_png(chance, bytes)
  local chunks, at = {}, 9
  while at < #bytes do
    local size = (">I4"):unpack(bytes, at)
    chunks[#chunks + 1], at = bytes:sub(at + 4, at + 7 + size), at + 12 + size
  end
  for _ = 1, chance:int(1, 3) do
    local index = chance:int(1, #chunks)
    local chunk = table.remove(chunks, index)
    if chance:one_in(3) then
      table.insert(chunks, chance:int(1, #chunks + 1), chance:one_in(2) and chunk or chance:pick(chunks))
    else
      table.insert(chunks, index, chunk:sub(1, 4) .. chance:mutate(chunk:sub(5)))
    end
  end
  for index, chunk in ipairs(chunks) do
    chunks[index] = (">I4"):pack(#chunk - 4) .. chunk .. (">I4"):pack(native.crc32(chunk))
  end
  return bytes:sub(1, 8) .. table.concat(chunks)
end

return function(case)
  local chance, bytes, name = case.chance, case:any_seed "container"
  bytes = name:find "apng$" and not chance:one_in(4) and mutate_png(chance, bytes)
    or chance:mutate(bytes, WORDS)
  local file = case:write(name, bytes)
  local whole, found = case:parse("containers.inspect", containers.inspect, file)
  if whole and found.durations then
    case:parse("footage.describe", footage.describe, file)
    local count, video = 0, footage.open(file)
    local read = case:parse("footage:read", video.read, video, {}, function(shots)
      count = count + #shots
    end)
    case:expect(not read or count == #found.durations, "an animation is read without all of its frames")
  end
end
