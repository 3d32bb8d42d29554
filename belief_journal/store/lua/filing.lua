-- Changes what is derived from the log: `headers`, `documents`, the posting lists and `schedule`.
-- A script makes its changes to hashes here, and then calls `save` once.
local changed = {[headers] = {}, [postings] = {}}
local records, lists = changed[headers], changed[postings]

local function save()
  for key, values in pairs(changed) do
    local batch, n = {}, 0
    for field, value in pairs(values) do
      if value then
        batch[n + 1], batch[n + 2], n = field, value, n + 2
        if n >= 1000 then call('HSET', key, unpack(batch, 1, n)); n = 0 end
      else
        call('HDEL', key, field)
      end
    end
    if n > 0 then call('HSET', key, unpack(batch, 1, n)) end
  end
end

local function record_of(id)
  return records[id] or call('HGET', headers, id)
end

-- A MessagePack array opens with one byte, or with three if it has more than 15 fields. A header's
-- seq, recorded time and start come next, at their full width.
local function opening_length(bytes, at)
  return byte(bytes, at) == 220 and 3 or 1
end

local function stamped(blank, seq, recorded, start)
  local opening = opening_length(blank, 1)
  return sub(blank, 1, opening) .. struct.pack('>BI4BI8B', 206, seq, 207, recorded, 211) ..
    start .. sub(blank, opening + 4)
end

-- The seq, recorded time, start and sort key of the header at an offset.
local function stamp_of(bytes, at)
  local seq, recorded, start = struct.unpack('>xI4xI8xc8', bytes, at + opening_length(bytes, at))
  local key = string.char((byte(start) + 1) % 256) .. sub(start, 2) .. struct.pack('>I5', seq)
  return seq, recorded, struct.unpack('>i8', start), key
end

-- Files a header under its own id and its claims. `ends` and `under` are as layout.py gives them.
-- Returns its sort key.
local function file(id, header, ends, under)
  local seq, recorded, start, key = stamp_of(header, 1)
  records[id] = struct.pack('>I4I4BI4', seq, 0, 221, 1) .. header
  for j = 2, #under, ID_LENGTH do
    local claim = sub(under, j, j + ID_LENGTH - 1)
    local record = record_of(claim)
    if record then
      local _, peers, count, at = open_record(record)
      if sub(under, 1, 1) ~= '-' then
        local peer = j == 2 and sub(under, -ID_LENGTH) or sub(under, 2, ID_LENGTH + 1)
        peers = peers .. sub(under, 1, 1) .. peer
      end
      records[claim] = struct.pack('>I4I4', seq, #peers) .. peers ..
        struct.pack('>BI4', 221, count + 1) .. sub(record, at + 5) .. header
    end
  end
  if ends ~= '' then
    -- The instants at which what is believed changes although nothing is written.
    if start > recorded then call('ZADD', schedule, '0', sub(key, 1, 8) .. id) end
    if byte(ends) < 64 then call('ZADD', schedule, '0', sub(ends, 1, 8) .. id) end
  end
  return key
end

-- Puts a key in some keys, or takes it out. Also returns by how many they grew.
local function spliced(keys, from, key, wanted)
  local at = seek(keys, from, struct.unpack(NUMBERS, key))
  if (sub(keys, at, at + KEY_LENGTH - 1) == key) == wanted then return keys, 0 end
  if wanted then return sub(keys, 1, at - 1) .. key .. sub(keys, at), 1 end
  return sub(keys, 1, at - 1) .. sub(keys, at + KEY_LENGTH), -1
end

local function splice_block(name, key, wanted)
  local block = blocks_below(name, key .. '\255', 1)[1] or
    call('ZRANGEBYLEX', blocks, '[' .. name, '(' .. name .. '\255', 'LIMIT', 0, 1)[1]
  if block then call('ZREM', blocks, block) end
  local keys, growth = spliced(sub(block or name, #name + 1), 1, key, wanted)
  if #keys >= 2 * BLOCK then
    call('ZADD', blocks, '0', name .. sub(keys, BLOCK + 1))
    keys = sub(keys, 1, BLOCK)
  end
  if keys ~= '' then call('ZADD', blocks, '0', name .. keys) end
  return growth
end

local function splice_list(name, newest, key, wanted)
  local older, a, b, c = older_count(newest), struct.unpack(NUMBERS, key)
  if older > 0 and seek(newest, FIRST, a, b, c + 1) == FIRST then
    return struct.pack('>I4', older + splice_block(name, key, wanted)) .. sub(newest, FIRST)
  end
  newest = spliced(newest, FIRST, key, wanted)
  if #newest >= FIRST then return newest end
  -- A list keeps some keys in the hash for as long as it has any.
  local block = older > 0 and blocks_below(name, '\255', 1)[1]
  if not block then return false end
  call('ZREM', blocks, block)
  return struct.pack('>I4', older - (#block - #name) / KEY_LENGTH) .. sub(block, #name + 1)
end

local function is_live(document)
  return sub(document, STATE_AT, STATE_AT) == LIVE
end

-- Puts a document in the lists of its terms, or takes it out.
local function post(document, wanted)
  local key, suffix = sub(document, 1, KEY_LENGTH), is_live(document) and HOT or COLD
  local names, unread = {}, {}
  for term in string.gmatch(sub(document, WORD_COUNT_AT + 1), '\t([^\n]*)\n') do
    local name = term .. suffix
    names[#names + 1] = name
    if lists[name] == nil then unread[#unread + 1] = name end
  end
  for i = 1, #unread, 1000 do
    local found = call('HMGET', postings, unpack(unread, i, math.min(i + 999, #unread)))
    for j = 1, #found do lists[unread[i + j - 1]] = found[j] end
  end
  local a, b = struct.unpack(NUMBERS, key)
  for i = 1, #names do
    local name = names[i]
    local newest = lists[name]
    if not newest or #newest < KEY_LENGTH then
      newest = wanted and '\0\0\0\0' .. key
    else
      local x, y = struct.unpack('>I4I4', newest, #newest - KEY_LENGTH + 1)
      if wanted and (x < a or (x == a and y < b)) then
        newest = newest .. key
      else
        newest = splice_list(name, newest, key, wanted)
      end
      if newest and #newest > MOST_NEWEST then
        call('ZADD', blocks, '0', name .. sub(newest, FIRST, FIRST + BLOCK - 1))
        newest = struct.pack('>I4', older_count(newest) + BLOCK / KEY_LENGTH) ..
          sub(newest, FIRST + BLOCK)
      end
    end
    lists[name] = newest
  end
end

-- A claim's document before anything has ended it. `terms` begins with the claim's own end.
local function new_document(key, id, terms)
  if sub(terms, -1) == '<' then
    -- It was said when it was recorded. This is `_said_apart` of documents.py.
    local record = record_of(id)
    local _, recorded = stamp_of(record, select(4, open_record(record)) + 5)
    terms = sub(terms, 1, -2)
    for bits in string.gmatch(PERIOD_BITS, '%d+') do
      terms = terms .. string.format('\t<%s:%.0f\n', bits, math.floor(recorded / 2 ^ bits))
    end
    terms = terms .. string.format('<%.0f', recorded)
  end
  return key .. LIVE .. '\0\0\0\0\0\0\0\0' .. sub(terms, 1, 8) .. id .. sub(terms, 9)
end

