libshim_sources += files(
  'demangle.c',
  'escape.c',
)
