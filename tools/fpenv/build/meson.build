fpenv_sources += files(
  'build.c',
  'build_environment.c',
  'cache_keys.c',
  'cmake_directories.c',
  'links.c',
  'named_compilers.c',
  'shims.c',
)
