-- Runs one command that reads a key which an upgrade changes, once the prelude has let it by.
-- ARGV[2]: the command. ARGV[3]: the number of the key. The rest: its arguments.
return call(ARGV[2], KEYS[tonumber(ARGV[3])], unpack(ARGV, 4))
