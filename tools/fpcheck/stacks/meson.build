fpcheck_sources += files(
  'mender.c',
  'profile.c',
  'stacks.c',
)
