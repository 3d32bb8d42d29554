-- Stands before every script.
-- KEYS: the first few of a journal's keys, in the order of keys.py.
-- ARGV[1]: the time in microseconds if a test has set the clock, otherwise empty.
local meta, log, links, content, documents, postings, due, agents = unpack(KEYS)
local call = redis.call

-- Some services limit a request's arguments, so very many come as one, in Redis's own protocol.
local ARGV = ARGV
if ARGV[1] == 'packed' then
  local packed = ARGV[2]
  local _, stop, length = string.find(packed, '%$(%d+)\r\n')
  ARGV = {}
  while stop do
    ARGV[#ARGV + 1] = string.sub(packed, stop + 1, stop + length)
    _, stop, length = string.find(packed, '^%$(%d+)\r\n', stop + length + 3)
  end
end

local FORMAT = 1

local state = call('HMGET', meta,
  'format', 'seq', 'last', 'epoch', 'floor', 'cursor', 'frontier', 'cooled', 'woken', 'keys')
if state[1] and tonumber(state[1]) > FORMAT then
  return redis.error_reply('JOURNAL this journal is stored in format ' .. state[1] ..
    ', and this release reads up to format ' .. FORMAT .. '. Upgrade django-belief-journal.')
end
local position, last = tonumber(state[2]) or 0, tonumber(state[3]) or 0

-- Each write notes how many of these keys there are. Redis drops a key whole when it evicts.
local function count_keys()
  return call('EXISTS', log, links, content, documents, postings)
end
local keys = count_keys()
if keys < (tonumber(state[10]) or 0) or (position == 0 and keys > 0) then
  return redis.error_reply('LOST part of the journal')
end

local clock = tonumber(ARGV[1])
if not clock then
  local time = call('TIME')
  clock = time[1] * 1000000 + time[2]
end
local now = math.max(clock, last)

-- The fields of State in snapshot.py.
local function describe()
  return {now, position, last, tonumber(state[4]) or 0, tonumber(state[5]) or 0,
    tonumber(state[6]) or 0, state[7] or '', KEYS[13] and call('ZCARD', KEYS[13]) or 0}
end

-- A MessagePack array opens with one byte, or with three if it has more than 15 fields.
local function opening_length(bytes, at)
  return string.byte(bytes, at) == 220 and 3 or 1
end

local function sortable(instant)
  return '\1' .. struct.pack('>I7', instant)
end

