fpcheck_sources += files(
  'ancestry.c',
  'bottom.c',
  'inference.c',
  'mender.c',
  'profile.c',
  'sample.c',
  'stacks.c',
)
