libshim_sources += files(
  'archive.c',
  'code.c',
  'debug_file.c',
  'dynamic.c',
  'eh_frame.c',
  'go_table.c',
  'image.c',
  'relocations.c',
  'sframe.c',
  'source_lines.c',
  'symbols.c',
  'unwind_rows.c',
)
