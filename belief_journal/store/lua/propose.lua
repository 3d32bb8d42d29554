-- Finds the documents under some terms: short lists whole, and of long ones the part by a pivot.
-- ARGV[2]: pivot, a sort key; empty for now.
-- ARGV[3]: ceiling, past which nothing counts; may be empty.
-- ARGV[4]: how many postings may be spent on whole lists. ARGV[5]: how many to take of a long one.
-- ARGV[6]: the earlier of the read's two instants; empty for now. ARGV[7]: flags:
--   u  also take from above the pivot     o  also take what the long lists have in common
--   a number  how many of the first terms are a query's own words: look further for claims with all
--   t  also take short cold lists, so that a read can say what it left out
--   x  groups do not narrow; also take the claims of group 's' with most words of group 'w'
-- ARGV[8]: the highest seq wanted. ARGV[9]: further sort keys whose documents are wanted.
-- The rest: terms, each after one character that names its group. A claim must match every
-- group, so one that is short enough serves alone. Group 'g' does so only as a last resort.
-- If any claim has a term of group '?', no documents are taken: the caller must ask in another way.
-- The term '*low:high' of group 'd' stands for the claims that began in that period.
-- Returns {state, number of claims, {count a term}, {cutoff a term}, {documents}}. Below its cutoff
-- a term has postings that were not read; '' means none, and '?' that the term was not used.
local pivot = bound(ARGV[2] == '' and sortable(now + 1) or ARGV[2])
local ceiling = bound(ARGV[3] == '' and '\255' or ARGV[3])
local budget, few, flags, newest = tonumber(ARGV[4]), tonumber(ARGV[5]), ARGV[7], tonumber(ARGV[8])
local cold_matters = (tonumber(ARGV[6]) or now) < (tonumber(state[8]) or 0)
local short = string.find(flags, 't') and 16 or 0
local crossing = string.find(flags, 'x')
local MOST_SCANNED, MOST_CROSSED, MOST_WORDS = 1000, 48, 12
local NEAR, FAR, MOST_SHARED = 500, 5000, 100

local names = {EVERYTHING .. HOT, EVERYTHING .. COLD}
for i = 10, #ARGV do
  local term = sub(ARGV[i], 1, 2) == 'd*' and EVERYTHING or sub(ARGV[i], 2)
  names[#names + 1], names[#names + 2] = term .. HOT, term .. COLD
end
local stored = call('HMGET', postings, unpack(names))

local lists, counts, cutoffs, sizes, total, probed = {}, {}, {}, {}, 0, 0
for i = 1, #names do
  local term, list = math.floor((i - 1) / 2), stored[i] and {name = names[i], newest = stored[i]}
  local size = list and count_below(list, ceiling) or 0
  if term == 0 then
    total = total + size
  else
    local group = sub(ARGV[term + 9], 1, 1)
    if list and sub(ARGV[term + 9], 1, 2) == 'd*' then
      local low, high = string.match(ARGV[term + 9], '(%d*):(%d*)')
      list.low = low ~= '' and bound(sortable(tonumber(low)))
      list.high = high ~= '' and bound(sortable(tonumber(high)))
      size = #last_within(list, ceiling, math.max(budget, few) + 1) / KEY_LENGTH
    end
    counts[term], cutoffs[term] = (counts[term] or 0) + size, ''
    if group == '?' then probed = probed + size end
    if i % 2 == 0 and not cold_matters and size > short then size = 0 end
    sizes[group] = (sizes[group] or 0) + size
    if size > 0 then
      list.size, list.term, list.group, list.order = size, term, group, i
      lists[#lists + 1] = list
    end
  end
end
if probed > 0 then return {describe(), total, counts, cutoffs, {}} end
sizes['?'] = nil
table.sort(lists, function(a, b)
  return a.size < b.size or (a.size == b.size and a.order < b.order)
end)

local only
for group, size in pairs(sizes) do
  if group ~= 'g' and size <= budget and (not only or size < sizes[only]) then only = group end
end
if not only and sizes.g and sizes.g <= budget then only = 'g' end
if crossing then only = nil end
for i = 10, #ARGV do
  if only and sub(ARGV[i], 1, 1) ~= only then cutoffs[i - 9] = '?' end
end

local sort_keys, seen = {}, {}
local function take(keys)
  for j = 1, #keys, KEY_LENGTH do
    local key = sub(keys, j, j + KEY_LENGTH - 1)
    if not seen[key] and (not newest or struct.unpack('>I5', key, 9) <= newest) then
      seen[key], sort_keys[#sort_keys + 1] = true, key
    end
  end
end

local long = {}
for _, list in ipairs(lists) do
  if only and list.group ~= only then -- Another group serves.
  elseif list.size <= budget or list.size <= few then
    budget = budget - list.size
    take(last_within(list, ceiling, (list.low or list.high) and list.size or math.huge))
  else
    local keys = last_within(list, pivot, few)
    take(keys)
    if #keys == few * KEY_LENGTH then
      -- Both cutoffs of a term are returned: comparing bytes here would follow the locale.
      cutoffs[list.term] = cutoffs[list.term] .. sub(keys, 1, KEY_LENGTH)
    end
    if #keys == few * KEY_LENGTH or crossing then long[#long + 1] = list end
    if string.find(flags, 'u') then take(first_between(list, pivot, ceiling, few)) end
  end
end

if #long > 1 and string.find(flags, 'o') then
  local met, room = {}, MOST_SHARED
  for i = 1, math.min(#long, 3) do
    local keys = last_within(long[i], pivot, NEAR)
    for j = #keys - KEY_LENGTH + 1, 1, -KEY_LENGTH do
      local key = sub(keys, j, j + KEY_LENGTH - 1)
      if met[key] and room > 0 then take(key); room = room - 1 end
      met[key] = true
    end
  end
end

-- Takes the keys that are among the last `depth` of each of some lists. Returns how many.
local function take_shared(parts, depth)
  local met, taken = {}, 0
  for i, list in ipairs(parts) do
    local keys = last_below(list, pivot, depth)
    for j = #keys - KEY_LENGTH + 1, 1, -KEY_LENGTH do
      local key = sub(keys, j, j + KEY_LENGTH - 1)
      if (met[key] or 0) == i - 1 then
        met[key] = i
        if i == #parts and taken < MOST_SHARED then take(key); taken = taken + 1 end
      end
    end
  end
  return taken
end

-- A claim with all of a query's words has been found already if any word's list was read whole.
local typed, own = tonumber(string.match(flags, '%d+')) or 0, {}
for _, list in ipairs(long) do
  if list.term <= typed and list.order % 2 == 1 then own[#own + 1] = list end
end
if typed > 1 and #own == typed then
  own = {unpack(own, 1, math.min(typed, 3))}
  if take_shared(own, NEAR) == 0 and own[#own].size > NEAR then take_shared(own, FAR) end
end

-- A claim that is in a long list of each group may be in the part of neither that was taken.
-- So the documents of the shorter lists are searched for the terms of the others.
local function cross()
  local scopes, words = {}, {}
  for _, list in ipairs(long) do
    local group = list.group == 's' and scopes or list.group == 'w' and words
    if group and #group < MOST_WORDS then group[#group + 1] = list end
  end
  if #scopes == 0 or #words == 0 then return end
  local scanned, sought = scopes, words
  if scopes[1].size > MOST_SCANNED and words[1].size < scopes[1].size then
    scanned, sought = words, {scopes[1], unpack(words)}
  end
  local keys, room = {}, MOST_SCANNED
  for i, list in ipairs(scanned) do
    if i > 1 and list.size > room then break end
    local part = last_below(list, ceiling, room)
    for j = #part - KEY_LENGTH + 1, 1, -KEY_LENGTH do
      local key = sub(part, j, j + KEY_LENGTH - 1)
      if not keys[key] and not seen[key] then keys[key], keys[#keys + 1] = true, key end
    end
    room = MOST_SCANNED - #keys
  end
  if #keys == 0 then return end
  local found, scores, matches, weighed = call('HMGET', documents, unpack(keys)), {}, {}, {}
  for _, list in ipairs(sought) do
    local needle = '\t' .. sub(list.name, 1, -#HOT - 1) .. '\n'
    local weight = math.log(1 + total / counts[list.term]) * (list.group == 's' and 4 or 1)
    for i = 1, weighed[needle] and 0 or #found do
      if found[i] and string.find(found[i], needle, WORD_COUNT_AT, true) then
        if not scores[i] then matches[#matches + 1] = i end
        scores[i] = (scores[i] or 0) + weight
      end
    end
    weighed[needle] = true
  end
  table.sort(matches, function(a, b)
    return scores[a] > scores[b] or (scores[a] == scores[b] and a < b)
  end)
  for i = 1, math.min(#matches, MOST_CROSSED) do take(keys[matches[i]]) end
end
if crossing then cross() end
take(ARGV[9])

local found = {}
for i = 1, #sort_keys, 4000 do
  found[#found + 1] = call('HMGET', documents, unpack(sort_keys, i, math.min(i + 3999, #sort_keys)))
end
return {describe(), total, counts, cutoffs, found}
