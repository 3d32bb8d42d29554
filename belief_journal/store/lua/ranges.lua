-- Reads stretches of posting lists. A list is {name = its name, newest = its value in the hash}.

-- A limit on sort keys. Its bytes may be fewer than a key's, or more to mean "just after this key".
local function bound(bytes)
  local a, b, c = struct.unpack(NUMBERS, bytes .. string.rep('\0', KEY_LENGTH))
  if #bytes > KEY_LENGTH then return {a, b, c + 1, sub(bytes, 1, KEY_LENGTH) .. '\255'} end
  return {a, b, c, bytes}
end

local function keys_below(keys, from, limit)
  return sub(keys, from, seek(keys, from, limit[1], limit[2], limit[3]) - 1)
end

-- How many keys are below a bound. If that cuts a long list, its blocks count as equally full.
local function count_below(list, limit)
  local name, older = list.name, older_count(list.newest)
  local count = (seek(list.newest, FIRST, limit[1], limit[2], limit[3]) - FIRST) / KEY_LENGTH
  if count > 0 or older == 0 then return count + older end
  local found = blocks_below(name, limit[4], 4)
  for i = 1, #found do count = count + #keys_below(found[i], #name + 1, limit) / KEY_LENGTH end
  if #found < 4 then return count end
  local unread = call('ZLEXCOUNT', blocks, '[' .. name, '(' .. found[4])
  return count + math.ceil(unread * older / call('ZLEXCOUNT', blocks, '[' .. name,
    '(' .. name .. '\255'))
end

-- The last `count` keys below a bound, as one string.
local function last_below(list, limit, count)
  local name, length, bytes = list.name, count * KEY_LENGTH, limit[4]
  local keys = keys_below(list.newest, FIRST, limit)
  while #keys < length and older_count(list.newest) > 0 do
    local wanted = math.min(math.ceil((length - #keys) / BLOCK) + 1, 64)
    local found, parts = blocks_below(name, bytes, wanted), {}
    for i = #found, 1, -1 do parts[#parts + 1] = keys_below(found[i], #name + 1, limit) end
    keys = table.concat(parts) .. keys
    if #found < wanted then break end
    bytes = sub(found[wanted], #name + 1)
  end
  return #keys > length and sub(keys, -length) or keys
end

-- The same of a list that may have bounds of its own, `low` and `high`.
local function last_within(list, limit, count)
  local low, high = list.low, list.high
  if high and (high[1] < limit[1] or (high[1] == limit[1] and high[2] <= limit[2])) then
    limit = high
  end
  local keys = last_below(list, limit, count)
  return low and sub(keys, seek(keys, 1, low[1], low[2], low[3])) or keys
end

-- The first `count` keys from one bound up to another, as one string.
local function first_between(list, low, high, count)
  local name, parts = list.name, {}
  if older_count(list.newest) > 0 then
    local first = blocks_below(name, low[4], 1)[1] or name
    parts = call('ZRANGEBYLEX', blocks, '[' .. first, '(' .. name .. high[4], 'LIMIT', 0, count + 1)
    for i = 1, #parts do parts[i] = sub(parts[i], #name + 1) end
  end
  local keys = table.concat(parts) .. sub(list.newest, FIRST)
  keys = keys_below(keys, seek(keys, 1, low[1], low[2], low[3]), high)
  return sub(keys, 1, count * KEY_LENGTH)
end

