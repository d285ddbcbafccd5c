libshim_sources += files(
  'discover.c',
  'program.c',
  'startup.c',
  'sweep.c',
  'tables.c',
)
