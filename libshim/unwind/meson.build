libshim_sources += files(
  'frameless.c',
  'layout.c',
  'layout_row.c',
)
