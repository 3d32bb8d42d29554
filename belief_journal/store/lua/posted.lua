-- Checks the posting lists. ARGV[2] on: the name of a list, followed by a sort key.
-- Returns those that are not in their list.
local missing = {}
for i = 2, #ARGV do
  local name, key = sub(ARGV[i], 1, -KEY_LENGTH - 1), sub(ARGV[i], -KEY_LENGTH)
  local newest = call('HGET', postings, name) or ''
  local found = string.find(newest, key, FIRST, true) or (#newest > FIRST and
    older_count(newest) > 0 and
    string.find(blocks_below(name, key .. '\255', 1)[1] or '', key, #name + 1, true))
  if not found then missing[#missing + 1] = ARGV[i] end
end
return missing
