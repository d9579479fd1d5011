#!lua
-- Appends facts to the journal and stores them, if what the caller decided on still holds. Refused whole when memory is full.
-- KEYS: meta, journal, candidate
-- ARGV: expected, batch, candidate number, operation, origin, then record and state for each fact
-- Result: 'unloaded' | 'changed' | {mark, window, time of the last fact, 1 if it awaits a second disk}
local meta, journal, key = KEYS[1], KEYS[2], KEYS[3]
local mark = serving(meta)
if not mark then return 'unloaded' end
if not unchanged(key, ARGV[1]) then return 'changed' end
local time, window = next_time(meta, ARGV[2])
if window ~= 'open' then return { mark, window, '0', 0 } end

local stamp
for i = 6, #ARGV, 2 do
  stamp = digits(time)
  local value = stamp .. ' ' .. ARGV[4] .. ' ' .. ARGV[i + 1]
  redis.call('XADD', journal, stamp .. '-0', 'candidate', ARGV[3], 'record', ARGV[i], 'version', value, 'origin', ARGV[5])
  store(meta, key, ARGV[i], value)
  time = time + 1
end
redis.call('HSET', meta, 'last', stamp)
redis.call('HINCRBY', meta, 'backlog', (#ARGV - 5) / 2)
return { mark, window, stamp, 1 }
