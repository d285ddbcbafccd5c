fpcheck_sources += files(
  'file.c',
  'header.c',
  'order.c',
  'records.c',
  'registers.c',
)
