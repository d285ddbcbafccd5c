libshim_sources += files(
  'discover.c',
  'program.c',
  'startup.c',
  'startup_code.c',
  'sweep.c',
  'tables.c',
)
