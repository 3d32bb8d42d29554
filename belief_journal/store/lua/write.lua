-- Appends entries, with the index changes that go with them. All checks come before any change.
-- ARGV[2]: agent id. ARGV[4]: the number of entries.
-- ARGV[3]: flags: 'p' to check the eviction policy, 'n' if the journal may be a new one.
-- Then six for each entry: id, header, start, body, terms, and the claims it is filed under.
-- Then steps, each as: its number of arguments, its name, its arguments.
-- Returns {'ok', first seq, first recorded time, whether to wake a worker, whether the policy was
-- hidden}, or {why not}.
local count = tonumber(ARGV[4])
local first_step = 5 + count * 6
local steps = {}
local at = first_step
while ARGV[at] do
  steps[#steps + 1] = at
  at = at + ARGV[at] + 2
end

local function filed(id, from)
  return call('ZRANGEBYLEX', links, '[' .. id .. from, '(' .. id .. '\255', 'LIMIT', 0, 1)[1]
end

local unchecked = 0
if string.find(ARGV[3], 'p') then
  local info = redis.pcall('INFO', 'memory')
  if type(info) ~= 'string' or not string.find(info, 'maxmemory_policy') then unchecked = 1 end
  local policy = type(info) == 'string' and string.match(info, 'maxmemory_policy:(allkeys[%w-]+)')
  if policy then
    return redis.error_reply('JOURNAL Redis may evict the journal (maxmemory-policy is ' ..
      policy .. '), so nothing was written. Set it to noeviction.')
  end
end
if count > 0 and position == 0 and not string.find(ARGV[3], 'n') then return {'empty'} end
if count > 0 and filed(ARGV[5], '') then return {'exists'} end

local leased = false
for _, i in ipairs(steps) do
  local name, a, b = ARGV[i + 1], ARGV[i + 2], ARGV[i + 3]
  if name == 'lease' then
    if call('HGET', meta, 'lease') ~= a then return {'lease'} end
    leased = true
  elseif name == 'expect' then
    if (call('HGET', KEYS[tonumber(a)], b) or '0') ~= ARGV[i + 4] then return {'raced'} end
  elseif name == 'quiet' then
    -- Nobody has annotated these entries since position a.
    if position < tonumber(a) then return {'raced'} end
    if (tonumber(call('HGET', meta, 'annotated')) or 0) > tonumber(a) then
      local after = struct.pack('>I5', a + 1)
      for j = 1, #b, 20 do
        if filed(string.sub(b, j, j + 19), after) then return {'raced'} end
      end
    end
  end
end

local function post(command, terms, suffix)
  local batch, n = {}, 0
  for term in string.gmatch(terms, '\t([^\n]*)\n') do
    if command == 'ZADD' then n = n + 1; batch[n] = '0' end
    n = n + 1; batch[n] = term .. suffix
    if n >= 1000 then call(command, postings, unpack(batch, 1, n)); n = 0 end
  end
  if n > 0 then call(command, postings, unpack(batch, 1, n)) end
end

local function posting_suffix(document)
  return (string.sub(document, 14, 14) == 'h' and '\0h' or '\0c') .. string.sub(document, 1, 13)
end

local first = math.max(clock, last + 1)
local seq, recorded, annotated = position, first - 1, nil
for i = 5, first_step - 1, 6 do
  local id, blank, start, terms, under = ARGV[i], ARGV[i + 1], ARGV[i + 2], ARGV[i + 4], ARGV[i + 5]
  local mode = string.sub(start, 1, 1)
  seq, recorded = seq + 1, recorded + 1
  if mode == 'k' then recorded = struct.unpack('>i8', start, 10) end
  if seq == 1 then
    call('HSET', meta, 'format', FORMAT, 'epoch', recorded)
    call('ZADD', agents, 0, ARGV[2])
  end
  -- An annotation takes effect with the first entry of its write. Given times stay as bytes,
  -- since Lua's numbers would round them.
  local default = under == '' and recorded or first
  if mode == 'n' or (mode == 'l' and struct.unpack('>i8', start, 2) > default) then
    start = struct.pack('>i8', default)
  else
    start = string.sub(start, 2, 9)
  end
  local number = struct.pack('>I5', seq)
  local opening = opening_length(blank, 1)
  local header = string.sub(blank, 1, opening) ..
    struct.pack('>BI4BI8B', 206, seq, 207, recorded, 211) .. start .. string.sub(blank, opening + 4)
  call('RPUSH', log, header)
  call('ZADD', links, '0', id .. number .. '-' .. header)
  for j = 2, #under, 20 do
    annotated = seq
    call('ZADD', links, '0',
      string.sub(under, j, j + 19) .. number .. string.sub(under, 1, 1) .. header)
  end
  if ARGV[i + 3] ~= '' then call('HSET', content, id, ARGV[i + 3]) end
  if terms ~= '' then
    -- Terms come as the claim's end and, unless it is an erased one, its word count and terms.
    local sort_key = string.char((string.byte(start) + 1) % 256) .. string.sub(start, 2) .. number
    if #terms > 8 then
      call('HSET', documents, sort_key,
        sort_key .. 'h\0\0\0\0\0\0\0\0' .. string.sub(terms, 1, 8) .. id .. string.sub(terms, 9))
      post('ZADD', string.sub(terms, 10), '\0h' .. sort_key)
    end
    -- The schedule: the instants at which what is believed changes although nothing is written.
    if struct.unpack('>i8', start) > recorded then
      call('ZADD', links, '0', '~' .. string.sub(sort_key, 1, 8) .. id)
    end
    if string.byte(terms) < 64 then call('ZADD', links, '0', '~' .. string.sub(terms, 1, 8) .. id) end
  end
end
now = math.max(now, recorded)

local function document_of(id)
  -- A header holds its seq and start at fixed offsets.
  local link = filed(id, '')
  local start = 42 + opening_length(link, 27)
  local sort_key = string.char((string.byte(link, start) + 1) % 256) ..
    string.sub(link, start + 1, start + 7) .. string.sub(link, 21, 25)
  return call('HGET', documents, sort_key), sort_key
end

for _, i in ipairs(steps) do
  local name, a = ARGV[i + 1], ARGV[i + 2]
  if name == 'document' then
    local document, sort_key = document_of(a)
    if document then
      local ends = ARGV[i + 4] == '' and sortable(now) or ARGV[i + 4]
      local changed = sort_key .. ARGV[i + 3] .. sortable(now) .. ends .. string.sub(document, 31)
      call('HSET', documents, sort_key, changed)
      if posting_suffix(document) ~= posting_suffix(changed) then
        post('ZREM', string.sub(document, 52), posting_suffix(document))
        post('ZADD', string.sub(document, 52), posting_suffix(changed))
      end
      call('HSET', meta, 'cooled', now)
    end
  elseif name == 'unlist' then
    local document, sort_key = document_of(a)
    if document then
      post('ZREM', string.sub(document, 52), posting_suffix(document))
      call('HDEL', documents, sort_key)
      call('HDEL', KEYS[tonumber(ARGV[i + 3])], sort_key)
    end
  elseif name == 'caught up' then
    -- Nothing else has arrived, so the reconciler need not come back for its own entries.
    if position == tonumber(a) then call('HSET', meta, 'cursor', seq) end
  elseif name == 'erase all' then
    call('HSET', meta, 'floor', position)
  elseif name == 'run' then
    call(a, KEYS[tonumber(ARGV[i + 3])], unpack(ARGV, i + 4, i + 1 + ARGV[i]))
  end
end

if annotated then call('HSET', meta, 'annotated', annotated) end
keys = count_keys()
if seq > 0 and keys ~= tonumber(state[10]) then call('HSET', meta, 'keys', keys) end
local wake = 0
if count > 0 then
  call('HSET', meta, 'seq', seq, 'last', recorded)
  -- One wake-up serves until a worker lets go of the journal, or half a minute has passed.
  if not leased and now - (tonumber(state[9]) or 0) > 30000000 then
    call('HSET', meta, 'woken', now)
    call('ZADD', due, 'LT', math.floor(clock / 1000000), ARGV[2])
    wake = 1
  end
end
return {'ok', position + 1, first, wake, unchecked}
