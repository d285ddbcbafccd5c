libshim_sources += files(
  'error.c',
  'file.c',
  'mapped_file.c',
  'memory.c',
  'path.c',
  'sorted.c',
  'strlist.c',
  'text.c',
  'workers.c',
)
