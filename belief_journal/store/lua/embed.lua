-- Stores vectors, but none for a claim that was erased while it was being embedded.
-- ARGV[2]: the number of the vectors' key. ARGV[3]: how many saves are remembered.
-- ARGV[4]: a token for this save. ARGV[5]: the new value of 'through', or empty to keep it.
-- The rest: a sort key and its vector, for each claim.
local vectors = KEYS[tonumber(ARGV[2])]
local saved = {ARGV[4]}
for i = 6, #ARGV, 2 do
  if call('HEXISTS', documents, ARGV[i]) == 1 then
    call('HSET', vectors, ARGV[i], ARGV[i + 1])
    saved[#saved + 1] = ARGV[i]
  end
end
if #saved > 1 then
  local saves = call('HINCRBY', vectors, 'saves', 1)
  call('HSET', vectors, '#' .. saves % ARGV[3], table.concat(saved))
end
if ARGV[5] ~= '' and call('EXISTS', vectors) == 1 then call('HSET', vectors, 'through', ARGV[5]) end
return 0
