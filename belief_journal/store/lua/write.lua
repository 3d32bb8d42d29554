-- Appends entries, with the index changes that go with them. All checks come before any change.
-- ARGV[2]: agent id. ARGV[4]: the number of entries.
-- ARGV[3]: the writer's clock in seconds, and flags: 'p' to check the eviction policy, 'n' if the
-- journal may be a new one.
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
if count > 0 and call('HEXISTS', headers, ARGV[5]) == 1 then return {'exists'} end

local leased, emptied, epoch = false, nil, nil
for _, i in ipairs(steps) do
  local name, a, b = ARGV[i + 1], ARGV[i + 2], ARGV[i + 3]
  if name == 'lease' then
    if call('HGET', meta, 'lease') ~= a then return {'lease'} end
    leased = true
  elseif name == 'erase all' then
    emptied = position
  elseif name == 'begin after' then
    -- The export of a journal that was once erased whole is being restored.
    emptied, epoch = tonumber(a), b
  elseif name == 'expect' then
    if (call('HGET', KEYS[tonumber(a)], b) or '0') ~= ARGV[i + 4] then return {'raced'} end
  elseif name == 'quiet' then
    -- Nobody has annotated these entries since position a.
    if position < tonumber(a) then return {'raced'} end
    if (tonumber(call('HGET', meta, 'annotated')) or 0) > tonumber(a) then
      for j = 1, #b, ID_LENGTH do
        local record = record_of(sub(b, j, j + ID_LENGTH - 1))
        if record and open_record(record) > tonumber(a) then return {'raced'} end
      end
    end
  end
end

if emptied then
  call('UNLINK', log, headers, schedule)
  call('HSET', meta, 'floor', emptied, 'cut', emptied, 'cursor', emptied)
end

-- A journal's time never goes back, so a clock that is far ahead must not get into it. If Redis
-- and the writer are over an hour apart, the earlier one is believed: that mistake passes.
local writers_clock = string.match(ARGV[3], '%d+') * 1000000
if clock > writers_clock + 3600000000 then
  clock, now = writers_clock, math.max(writers_clock, last)
end
local first = math.max(clock, last + 1)
local seq, recorded, annotated = emptied or position, first - 1, nil
for i = 5, first_step - 1, 6 do
  local id, blank, start, terms, under = ARGV[i], ARGV[i + 1], ARGV[i + 2], ARGV[i + 4], ARGV[i + 5]
  local mode = sub(start, 1, 1)
  seq, recorded = seq + 1, recorded + 1
  if mode == 'k' then recorded = struct.unpack('>i8', start, 10) end
  if position == 0 and i == 5 then
    call('HSET', meta, 'format', FORMAT, 'terms', TERMS_VERSION, 'epoch', epoch or recorded)
    call('ZADD', agents, 0, ARGV[2])
  end
  -- An annotation takes effect with the first entry of its write. Given times stay as bytes,
  -- since Lua's numbers would round them.
  local default = under == '' and recorded or first
  if mode == 'j' then mode = first > struct.unpack('>i8', start, 10) and 'n' or 'l' end
  if mode == 'n' or (mode == 'l' and struct.unpack('>i8', start, 2) > default) then
    start = struct.pack('>i8', default)
  else
    start = sub(start, 2, 9)
  end
  local header = stamped(blank, seq, recorded, start)
  call('RPUSH', log, header)
  local key = file(id, header, terms, under)
  if under ~= '' then annotated = seq end
  if ARGV[i + 3] ~= '' then call('HSET', content, id, ARGV[i + 3]) end
  if #terms > 8 then
    local document = new_document(key, id, terms)
    call('HSET', documents, key, document)
    post(document, true)
  end
end
now = math.max(now, recorded)

local function document_of(id)
  local record = record_of(id) or ''
  local _, _, filed, at = open_record(record)
  if filed == 0 then return end
  local key = select(4, stamp_of(record, at + 5))
  return call('HGET', documents, key), key
end

for _, i in ipairs(steps) do
  local name, a = ARGV[i + 1], ARGV[i + 2]
  if name == 'document' then
    local document, key = document_of(a)
    if document then
      local ends = ARGV[i + 4] == '' and sortable(now) or ARGV[i + 4]
      local ended = key .. ARGV[i + 3] .. sortable(now) .. ends .. sub(document, ID_AT)
      call('HSET', documents, key, ended)
      if is_live(document) ~= is_live(ended) then
        post(document, false)
        post(ended, true)
      end
      call('HSET', meta, 'cooled', now)
    end
  elseif name == 'unlist' then
    local document, key = document_of(a)
    if document then
      post(document, false)
      call('HDEL', documents, key)
      call('HDEL', KEYS[tonumber(ARGV[i + 3])], key)
    end
  elseif name == 'relist' then
    local document, key = document_of(a)
    if document then
      post(document, false)
      document = sub(document, 1, WORD_COUNT_AT - 1) .. ARGV[i + 3]
      call('HSET', documents, key, document)
      post(document, true)
    end
  elseif name == 'caught up' then
    -- Nothing else has arrived, so the reconciler need not come back for its own entries.
    if position == tonumber(a) then call('HSET', meta, 'cursor', seq) end
  elseif name == 'run' then
    call(a, KEYS[tonumber(ARGV[i + 3])], unpack(ARGV, i + 4, i + 1 + ARGV[i]))
  end
end

if annotated then call('HSET', meta, 'annotated', annotated) end
save()
keys = count_keys()
if seq > 0 and keys ~= tonumber(state[12]) then call('HSET', meta, 'keys', keys) end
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
return {'ok', (emptied or position) + 1, first, wake, unchecked}
