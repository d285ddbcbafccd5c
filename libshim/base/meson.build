libshim_sources += files(
  'error.c',
  'file.c',
  'mapped_file.c',
  'memory.c',
  'path.c',
  'strlist.c',
  'text.c',
)
