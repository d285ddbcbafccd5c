libshim_sources += files(
  'escape.c',
)
