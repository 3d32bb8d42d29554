-- Posting lists: for each term, the sort keys of the claims that have it, in rising order.
-- A term has two lists, one of live claims and one of those that have ended.
-- A list's newest keys are one value of the hash `postings`, after the number of older ones.
-- The older ones are in blocks: members of the sorted set `blocks`, after the list's name.
local BLOCK, MOST_NEWEST = 32 * KEY_LENGTH, 48 * KEY_LENGTH
local FIRST = 5
local HOT, COLD = '\0h', '\0c'
local NUMBERS = '>I4I4I5'

-- The offset of the first key from `from` on that is not below a, b, c. Keys are compared as
-- numbers, since Lua compares strings by the server's locale.
local function seek(keys, from, a, b, c)
  local low, high = 0, math.floor((#keys - from + 1) / KEY_LENGTH)
  local middle = high - 1 -- It is usually past the last.
  while low < high do
    local x, y, z = struct.unpack(NUMBERS, keys, from + middle * KEY_LENGTH)
    if x < a or (x == a and (y < b or (y == b and z < c))) then
      low = middle + 1
    else
      high = middle
    end
    middle = math.floor((low + high) / 2)
  end
  return from + low * KEY_LENGTH
end

local function older_count(newest)
  return (struct.unpack('>I4', newest))
end

-- Up to `limit` blocks of a list that begin below some bytes, latest first.
local function blocks_below(name, bytes, limit)
  return call('ZREVRANGEBYLEX', blocks, '(' .. name .. bytes, '[' .. name, 'LIMIT', 0, limit)
end

