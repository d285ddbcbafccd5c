libshim_sources += files(
  'call_marks.c',
  'gaps.c',
  'sweep.c',
)
