-- Stores vectors, but none for a claim that was erased while it was being embedded.
-- ARGV[2]: the number of the vectors' key. The rest: a place and its vector, for each claim.
for i = 3, #ARGV, 2 do
  if call('HEXISTS', cards, ARGV[i]) == 1 then
    call('HSET', KEYS[tonumber(ARGV[2])], ARGV[i], ARGV[i + 1])
  end
end
return 0
