live_sources = files(
  'module.c',
  'proc.c',
  'profile.c',
  'records.c',
  'sampler.c',
  'session.c',
  'summary.c',
  'thread_entry.c',
)
