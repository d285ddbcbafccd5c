fpcheck_sources += files(
  'coverage.c',
  'drain.c',
  'ring.c',
  'run.c',
  'sampler.c',
  'session.c',
)
