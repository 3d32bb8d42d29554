-- Takes or renews the lease that makes one worker the only reconciler of a journal.
-- ARGV[2]: its length in microseconds. ARGV[3]: the token held, or empty. ARGV[4]: a random key.
-- Returns {token, the journal's slot key}, or nothing if someone else holds the lease.
local held = call('HMGET', meta, 'lease', 'lease_until', 'fence')
local token = ARGV[3]
if token == '' then
  if held[1] and tonumber(held[2]) > clock then return {} end
  -- Tokens follow the clock, so that they still rise after Redis is restored from a backup.
  token = string.format('%d', math.max(clock, (tonumber(held[3]) or 0) + 1))
elseif held[1] ~= token then
  return {}
end
call('HSET', meta, 'lease', token, 'fence', token, 'lease_until', clock + ARGV[2])
call('HSETNX', meta, 'secret', ARGV[4])
return {token, call('HGET', meta, 'secret')}
