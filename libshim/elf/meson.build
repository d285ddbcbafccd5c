libshim_sources += files(
  'archive.c',
  'image.c',
  'source_lines.c',
  'symbols.c',
)
