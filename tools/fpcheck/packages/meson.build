fpcheck_sources += files(
  'advice.c',
  'databases.c',
  'listing.c',
  'packages.c',
  'pacman.c',
  'rpm.c',
)
