-- Tells a process that holds a copy of the vectors what has been saved since.
-- ARGV[2]: the number of the vectors' key. ARGV[3]: how many saves are remembered.
-- ARGV[4], ARGV[5]: the number and token of the last save that the copy has.
-- Returns {last save, its token, number of vectors, {sort key, vector, ...}}.
-- The list is left out if
-- the copy cannot be brought up to date: it is too old, or of a history that this is not.
local vectors, remembered, known = KEYS[tonumber(ARGV[2])], tonumber(ARGV[3]), tonumber(ARGV[4])
local saves = tonumber(call('HGET', vectors, 'saves')) or 0

local function save(number)
  return number > 0 and call('HGET', vectors, '#' .. number % remembered) or ''
end

local own_fields = math.min(saves, remembered) + call('HEXISTS', vectors, 'saves') +
  call('HEXISTS', vectors, 'through')
local reply = {saves, string.sub(save(saves), 1, 8), call('HLEN', vectors) - own_fields}
if known > saves or saves - known >= remembered or string.sub(save(known), 1, 8) ~= ARGV[5] then
  return reply
end

local found = {}
for number = known + 1, saves do
  local sort_keys = save(number)
  for i = 9, #sort_keys, KEY_LENGTH do
    local sort_key = string.sub(sort_keys, i, i + KEY_LENGTH - 1)
    local vector = call('HGET', vectors, sort_key)
    if vector then found[#found + 1], found[#found + 2] = sort_key, vector end
  end
end
reply[4] = found
return reply
