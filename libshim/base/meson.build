libshim_sources += files(
  'error.c',
  'mapped_file.c',
  'memory.c',
  'strlist.c',
  'text.c',
)
