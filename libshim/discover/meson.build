libshim_sources += files(
  'discover.c',
  'landmarks.c',
  'program.c',
  'startup.c',
  'sweep.c',
  'tables.c',
)
