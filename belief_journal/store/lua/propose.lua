-- Finds the documents under some terms: short lists whole, and of long ones the part by a pivot.
-- ARGV[2]: pivot, a sort key; empty for now.
-- ARGV[3]: ceiling, past which nothing counts; may be empty.
-- ARGV[4]: how many postings may be spent on whole lists. ARGV[5]: how many to take of a long one.
-- ARGV[6]: the earlier of the read's two instants; empty for now. ARGV[7]: flags:
--   u  also take from above the pivot     o  also take what the long lists have in common
--   t  also take short cold lists, so that a read can say what it left out
-- ARGV[8]: the highest seq wanted. ARGV[9]: further sort keys whose documents are wanted.
-- The rest: terms, each after one character that names its group. A claim must match every
-- group, so one that is short enough serves alone. Group 'g' does so only as a last resort.
-- Returns {state, number of claims, {count a term}, {cutoff a term}, {documents}}. Below its cutoff
-- a term has postings that were not read; '' means none, and '?' that the term was not used.
local pivot = ARGV[2] == '' and sortable(now + 1) or ARGV[2]
local ceiling = ARGV[3] == '' and '\255' or ARGV[3]
local budget, few, flags, newest = tonumber(ARGV[4]), tonumber(ARGV[5]), ARGV[7], tonumber(ARGV[8])
local cold_matters = (tonumber(ARGV[6]) or now) < (tonumber(state[8]) or 0)
local short = string.find(flags, 't') and 16 or 0

local function count(prefix)
  return call('ZLEXCOUNT', postings, '[' .. prefix, '(' .. prefix .. ceiling)
end
local function below(prefix, limit)
  return call('ZREVRANGEBYLEX', postings, '(' .. prefix .. pivot, '[' .. prefix, 'LIMIT', 0, limit)
end

local lists, counts, cutoffs, sizes = {}, {}, {}, {}
for i = 10, #ARGV do
  local group, term = string.sub(ARGV[i], 1, 1), string.sub(ARGV[i], 2)
  local hot, cold = count(term .. '\0h'), state[8] and count(term .. '\0c') or 0
  counts[i - 9], cutoffs[i - 9] = hot + cold, ''
  if not cold_matters and cold > short then cold = 0 end
  if hot > 0 then lists[#lists + 1] = {term .. '\0h', hot, i - 9, group} end
  if cold > 0 then lists[#lists + 1] = {term .. '\0c', cold, i - 9, group} end
  sizes[group] = (sizes[group] or 0) + hot + cold
end
table.sort(lists, function(a, b) return a[2] < b[2] or (a[2] == b[2] and a[3] < b[3]) end)

local only
for group, size in pairs(sizes) do
  if group ~= 'g' and size <= budget and (not only or size < sizes[only]) then only = group end
end
if not only and sizes.g and sizes.g <= budget then only = 'g' end
for i = 10, #ARGV do
  if only and string.sub(ARGV[i], 1, 1) ~= only then cutoffs[i - 9] = '?' end
end

local sort_keys, seen = {}, {}
local function take(posting)
  local sort_key = string.sub(posting, -13)
  if not seen[sort_key] and (not newest or struct.unpack('>I5', sort_key, 9) <= newest) then
    seen[sort_key], sort_keys[#sort_keys + 1] = true, sort_key
  end
end
local function take_all(found)
  for i = 1, #found do take(found[i]) end
end

local long = {}
for _, list in ipairs(lists) do
  local prefix, size, term = list[1], list[2], list[3]
  if only and list[4] ~= only then -- Another group serves.
  elseif size <= budget or size <= few then
    budget = budget - size
    take_all(call('ZRANGEBYLEX', postings, '[' .. prefix, '(' .. prefix .. ceiling))
  else
    local found = below(prefix, few)
    take_all(found)
    if #found == few then
      -- Both cutoffs of a term are returned: comparing bytes here would follow the locale.
      cutoffs[term] = cutoffs[term] .. string.sub(found[few], -13)
      long[#long + 1] = prefix
    end
    if string.find(flags, 'u') then
      take_all(call('ZRANGEBYLEX', postings, '[' .. prefix .. pivot, '(' .. prefix .. ceiling,
        'LIMIT', 0, few))
    end
  end
end

if #long > 1 and string.find(flags, 'o') then
  local met, room = {}, 100
  for i = 1, math.min(#long, 3) do
    for _, posting in ipairs(below(long[i], 500)) do
      local sort_key = string.sub(posting, -13)
      if met[sort_key] and room > 0 then take(sort_key); room = room - 1 end
      met[sort_key] = true
    end
  end
end
for j = 1, #ARGV[9], 13 do take(string.sub(ARGV[9], j, j + 12)) end

local found = {}
for i = 1, #sort_keys, 4000 do
  found[#found + 1] = call('HMGET', documents, unpack(sort_keys, i, math.min(i + 3999, #sort_keys)))
end
return {describe(), count('*\0h') + (state[8] and count('*\0c') or 0), counts, cutoffs, found}
