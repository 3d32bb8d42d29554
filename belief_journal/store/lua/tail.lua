-- Reads a stretch of the log.
-- ARGV[2], ARGV[3]: the first and last index, as for LRANGE.
-- Returns {state, {headers}}.
return {describe(), call('LRANGE', log, ARGV[2], ARGV[3])}
