subdir('inject')

fpenv = executable(
  'fpenv',
  inject_sources,
  'cache_keys.c',
  'environment.c',
  'java_version.c',
  'main.c',
  'print.c',
  'runtime.c',
  'shims.c',
  'show_config.c',
  c_args: strict_warnings,
  link_args: program_link_args,
  dependencies: libshim,
  install: true,
)
