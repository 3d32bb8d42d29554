-- Reads entries with the annotations filed under them, and the neighbours that a fold will want.
-- ARGV[2]: ids to read in full. ARGV[3]: ids of which only the body is wanted.
-- ARGV[4]: how many headers may be spent on neighbours.
-- Returns {state, {id, array of headers, ...}, {ids of bodies}, {bodies}}.
local queue, hops, wanted, nodes = {}, {}, {}, {}
for j = 1, #ARGV[2], ID_LENGTH do
  local id = sub(ARGV[2], j, j + ID_LENGTH - 1)
  queue[#queue + 1], hops[id] = id, 0
end
for j = 1, #ARGV[3], ID_LENGTH do wanted[#wanted + 1] = sub(ARGV[3], j, j + ID_LENGTH - 1) end

local asked, spare, i = #queue, tonumber(ARGV[4]), 1
local records = asked > 0 and call('HMGET', headers, unpack(queue)) or {}
while queue[i] and (i <= asked or spare > 0) do
  local id, record = queue[i], records[i]
  if i > asked then record = call('HGET', headers, id) end
  local _, peers, count, at = open_record(record or '')
  nodes[#nodes + 1] = id
  nodes[#nodes + 1] = record and sub(record, at)
  if hops[id] == 0 then wanted[#wanted + 1] = id end
  if i > asked then spare = spare - count end
  for j = 1, math.min(#peers, spare * (ID_LENGTH + 1)), ID_LENGTH + 1 do
    -- Merges are followed to the end, and other edges one step.
    local is_merge, peer = sub(peers, j, j) == 'm', sub(peers, j + 1, j + ID_LENGTH)
    if (is_merge or hops[id] == 0) and not hops[peer] then
      queue[#queue + 1], hops[peer] = peer, is_merge and hops[id] or 1
    end
  end
  i = i + 1
end

return {describe(), nodes, wanted, #wanted > 0 and call('HMGET', content, unpack(wanted)) or {}}
