fpcheck_sources += files(
  'input.c',
  'mend.c',
  'offers.c',
)
