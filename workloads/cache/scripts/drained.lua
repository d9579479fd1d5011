#!lua flags=allow-oom
-- Notes that Postgres has committed some journal entries, if this is still the journal that they were read from.
-- KEYS: meta
-- ARGV: the term in which they were read, the time after which they were read, the time of the last, their number
local meta = KEYS[1]
if serving(meta) ~= ARGV[1] or (redis.call('HGET', meta, 'drained') or '0') ~= ARGV[2] then return end
redis.call('HSET', meta, 'drained', ARGV[3])
redis.call('HINCRBY', meta, 'backlog', -ARGV[4])
raise(meta, 'flushed', ARGV[3])
