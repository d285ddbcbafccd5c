libshim_sources += files(
  'process.c',
  'self.c',
)
