-- Stands before every script.
-- KEYS: the first few of a journal's keys, in the order of keys.py.
-- ARGV[1]: the time in microseconds if a test has set the clock, otherwise empty.
local meta, log, links, content, documents, postings, due, agents = unpack(KEYS)
local call = redis.call
local FORMAT = 1

local state = call('HMGET', meta,
  'format', 'seq', 'last', 'epoch', 'floor', 'cursor', 'frontier', 'cooled', 'woken')
if state[1] and tonumber(state[1]) > FORMAT then
  return redis.error_reply('JOURNAL this journal is stored in format ' .. state[1] ..
    ', and this release reads up to format ' .. FORMAT .. '. Upgrade django-belief-journal.')
end
local position, last = tonumber(state[2]) or 0, tonumber(state[3]) or 0

local clock = tonumber(ARGV[1])
if not clock then
  local time = call('TIME')
  clock = time[1] * 1000000 + time[2]
end
local now = math.max(clock, last)

-- The fields of State in snapshot.py.
local function describe()
  return {now, position, last, tonumber(state[4]) or 0, tonumber(state[5]) or 0,
    tonumber(state[6]) or 0, state[7] or ''}
end

-- A MessagePack array opens with one byte, or with three if it has more than 15 fields.
local function opening_length(bytes, at)
  return string.byte(bytes, at) == 220 and 3 or 1
end

local function sortable(instant)
  return '\1' .. struct.pack('>I7', instant)
end

