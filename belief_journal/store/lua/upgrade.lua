-- One step of an upgrade. It does nothing if another process has taken that step already.
-- ARGV[2]: 'begin' or 'page'. ARGV[3]: a token that names this upgrade.
-- To begin, ARGV[4]: the version of the terms that was found. ARGV[5]: '1' to file headers again.
-- For a page, ARGV[4], ARGV[5]: the seqs that it begins after and ends at. Then four for each
-- entry: id, header, terms, and the claims that it is filed under.
local links, cards, disputes = unpack(KEYS, #KEYS - 2)
if format and call('EXISTS', log, content) < 2 then
  return redis.error_reply('LOST what an upgrade reads')
end

if ARGV[2] == 'begin' then
  if not format or (state[10] or '') ~= ARGV[4] then return 0 end
  for old, new in pairs({[cards] = documents, [disputes] = disjuncts}) do
    if call('EXISTS', old) == 1 then call('RENAME', old, new) end
  end
  call('UNLINK', postings, blocks)
  call('HDEL', meta, 'keys')
  if ARGV[5] == '1' or call('HEXISTS', meta, 'refile') == 1 then
    call('UNLINK', headers, schedule)
    call('HSET', meta, 'refile', 1)
  end
  call('HSET', meta, 'format', FORMAT, 'terms', TERMS_VERSION, 'upgrade', ARGV[3], 'upgraded', cut)
  return 1
end

local upgraded, refile = unpack(call('HMGET', meta, 'upgraded', 'refile'))
if state[11] ~= ARGV[3] or upgraded ~= ARGV[4] then return 0 end
for i = 6, #ARGV, 4 do
  local id, header, terms = ARGV[i], ARGV[i + 1], ARGV[i + 2]
  local key = refile and file(id, header, terms, ARGV[i + 3]) or select(4, stamp_of(header, 1))
  local document = terms ~= '' and call('HGET', documents, key)
  if #terms > 8 then
    -- What ended the claim still holds. Only its terms change.
    local is_whole = document and sub(document, ID_AT, WORD_COUNT_AT - 1) == id
    document = is_whole and sub(document, 1, WORD_COUNT_AT - 1) .. sub(terms, 9) or
      new_document(key, id, terms)
    call('HSET', documents, key, document)
  elseif document and call('HEXISTS', content, id) == 0 then
    call('HDEL', documents, key)
    document = false
  end
  -- A claim whose body is damaged keeps its old terms, so that an erasure still finds it.
  if document then post(document, true) end
end
save()
if tonumber(ARGV[5]) < position then return call('HSET', meta, 'upgraded', ARGV[5]) end
call('UNLINK', links)
call('HSET', meta, 'keys', count_keys())
return call('HDEL', meta, 'upgrade', 'upgraded', 'refile')
