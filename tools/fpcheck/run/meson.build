fpcheck_sources += files(
  'host_registers.c',
  'proc_maps.c',
  'records.c',
  'ring.c',
  'run.c',
  'sampler.c',
  'session.c',
)
