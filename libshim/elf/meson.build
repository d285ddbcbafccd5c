libshim_sources += files(
  'archive.c',
  'code.c',
  'eh_frame.c',
  'functions.c',
  'go_table.c',
  'image.c',
  'landmarks.c',
  'relocations.c',
  'source_lines.c',
  'symbols.c',
  'unwind_rows.c',
)
