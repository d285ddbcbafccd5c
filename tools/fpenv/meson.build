fpenv = executable(
  'fpenv',
  'cache_keys.c',
  'environment.c',
  'main.c',
  'print.c',
  'shims.c',
  'show_config.c',
  c_args: strict_warnings,
  link_args: program_link_args,
  dependencies: libshim,
  install: true,
)
