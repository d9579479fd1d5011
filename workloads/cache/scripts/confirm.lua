#!lua flags=allow-oom
-- Checks that what the caller read is current, and says whether facts up to a time still await a second disk.
-- KEYS: meta, journal, candidate
-- ARGV: expected, batch, time
-- Result: as commit.lua
local meta, key = KEYS[1], KEYS[3]
local mark = serving(meta)
if not mark then return 'unloaded' end
if not unchanged(key, ARGV[1]) then return 'changed' end
local _, window = next_time(meta, ARGV[2])

local journal = redis.call('HMGET', meta, 'backlog', 'drained')
local pending = tonumber(journal[1] or 0) > 0 and tonumber(ARGV[3]) > tonumber(journal[2] or 0) and 1 or 0
-- WAIT vouches only for its own connection's writes, so there must be one.
if pending == 1 then redis.call('HINCRBY', meta, 'confirmations', 1) end
return { mark, window, ARGV[3], pending }
