-- Gives up the lease, and records when the journal next needs a worker.
-- ARGV[2]: the token. ARGV[3]: agent id. ARGV[4]: the position up to which all work is done.
-- ARGV[5]: the second at which something is to be tried again, or empty.
-- Returns 1 if there is more to do now.
if call('HGET', meta, 'lease') ~= ARGV[2] then return 0 end
call('HDEL', meta, 'lease', 'lease_until')
if position > tonumber(ARGV[4]) then
  call('ZADD', due, 'LT', math.floor(clock / 1000000), ARGV[3])
  return 1
end
call('HDEL', meta, 'woken')
if ARGV[5] == '' then call('ZREM', due, ARGV[3]) else call('ZADD', due, ARGV[5], ARGV[3]) end
if position == 0 then call('DEL', meta) end
return 0
