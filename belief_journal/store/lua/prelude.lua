-- Stands before every script, after the constants of layout.py.
-- KEYS: the first few of a journal's keys, in the order of keys.py.
-- ARGV[1]: the time in microseconds if a test has set the clock, otherwise empty.
local meta, log, headers, content, documents, postings, blocks, schedule, due, agents, disjuncts,
  turns = unpack(KEYS)
local call, sub, byte = redis.call, string.sub, string.byte

-- Some services limit a request's arguments, so very many come as one, in Redis's own protocol.
local ARGV = ARGV
if ARGV[1] == 'packed' then
  local packed = ARGV[2]
  local _, stop, length = string.find(packed, '%$(%d+)\r\n')
  ARGV = {}
  while stop do
    ARGV[#ARGV + 1] = sub(packed, stop + 1, stop + length)
    _, stop, length = string.find(packed, '^%$(%d+)\r\n', stop + length + 3)
  end
end

local state = call('HMGET', meta,
  'format', 'seq', 'last', 'epoch', 'floor', 'cursor', 'frontier', 'cooled', 'woken', 'terms',
  'upgrade', 'keys', 'cut')
local format = tonumber(state[1])
if format and format > FORMAT then
  return redis.error_reply('JOURNAL this journal is stored in format ' .. format ..
    ', and this release reads up to format ' .. FORMAT .. '. Upgrade django-belief-journal.')
end
if format and not ANY_VERSION and (format < FORMAT or state[10] ~= TERMS_VERSION or state[11]) then
  return redis.error_reply('OUTDATED this journal must be upgraded first.')
end
local position, last = tonumber(state[2]) or 0, tonumber(state[3]) or 0
-- The log begins after this seq, since erasing a journal drops its entries.
local cut = tonumber(state[13]) or 0

-- Each write notes how many of these keys there are. Redis drops a key whole when it evicts.
local function count_keys()
  return call('EXISTS', log, headers, content, documents, postings, blocks)
end
local keys = count_keys()
if keys < (tonumber(state[12]) or 0) or (position == 0 and keys > 0) then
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
    tonumber(state[6]) or 0, state[7] or '', turns and call('ZCARD', turns) or 0, cut}
end

local function sortable(instant)
  return '\1' .. struct.pack('>I7', instant)
end

-- A value of `headers` is the seq of its newest header, the length of its peers, the peers, and a
-- MessagePack array: the entry's header and those filed under it. A peer is a mark and an id.
-- Returns that seq, the peers, the number of headers, and the offset of the array.
local function open_record(record)
  local newest, length = 0, 0
  if #record >= 8 then newest, length = struct.unpack('>I4I4', record) end
  local at = 9 + length
  if #record < at + 5 then return 0, '', 0, #record + 1 end -- It is damaged.
  return newest, sub(record, 9, at - 1), struct.unpack('>I4', record, at + 1), at
end

