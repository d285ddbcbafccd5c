live_sources = files(
  'jit.c',
  'jvm.c',
  'module.c',
  'notes.c',
  'perf_map.c',
  'proc.c',
  'profile.c',
  'records.c',
  'sampler.c',
  'session.c',
  'summary.c',
  'thread_entry.c',
)
