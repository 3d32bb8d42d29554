-- Reads entries with the annotations filed under them, and the neighbours that a fold will want.
-- ARGV[2]: ids to read in full. ARGV[3]: ids of which only the body is wanted.
-- ARGV[4]: how many rows may be spent on neighbours.
-- Returns {state, {id, rows, ...}, {ids of bodies}, {bodies}}. A row is id, seq, mark, header.
local queue, hops, wanted, nodes = {}, {}, {}, {}
for j = 1, #ARGV[2], 20 do
  local id = string.sub(ARGV[2], j, j + 19)
  queue[#queue + 1], hops[id] = id, 0
end
for j = 1, #ARGV[3], 20 do wanted[#wanted + 1] = string.sub(ARGV[3], j, j + 19) end

local asked, spare, i = #queue, tonumber(ARGV[4]), 1
while queue[i] and (i <= asked or spare > 0) do
  local id = queue[i]
  local rows = call('ZRANGEBYLEX', links, '[' .. id, '(' .. id .. '\255')
  nodes[#nodes + 1] = id
  nodes[#nodes + 1] = rows
  if hops[id] == 0 then wanted[#wanted + 1] = id end
  if i > asked then spare = spare - #rows end
  for j = 2, math.min(#rows, spare) do
    -- 'm' marks a merge, and 'e' any other edge. Edges are followed one step.
    local mark = string.byte(rows[j], 26)
    if mark == 109 or (mark == 101 and hops[id] == 0) then
      -- In an edge's header the ids of the two ends follow its kind.
      local kind = 71 + opening_length(rows[j], 27)
      local from = kind + string.byte(rows[j], kind) - 160 + 2
      local peer = string.sub(rows[j], from, from + 19)
      if peer == id then peer = string.sub(rows[j], from + 21, from + 40) end
      if #peer == 20 and not hops[peer] then
        queue[#queue + 1], hops[peer] = peer, mark == 109 and hops[id] or 1
      end
    end
  end
  i = i + 1
end

return {describe(), nodes, wanted, #wanted > 0 and call('HMGET', content, unpack(wanted)) or {}}
