-- Reads a stretch of the log.
-- ARGV[2], ARGV[3]: the seq that it begins after, and the one that it ends at.
-- Returns {state, {headers}}.
local low, high = math.max(ARGV[2] - cut, 0), ARGV[3] - cut
return {describe(), high > low and call('LRANGE', log, low, high - 1) or {}}
