#!lua flags=allow-oom
-- Drops the journal entries that Postgres has committed, if this is still the journal that they were read from.
-- KEYS: meta, journal
-- ARGV: the term in which they were read, the time of the last
-- Result: the number dropped
if serving(KEYS[1]) ~= ARGV[1] then return 0 end
raise(KEYS[1], 'flushed', ARGV[2])
return redis.call('XTRIM', KEYS[2], 'MINID', ARGV[2] .. '-1')
