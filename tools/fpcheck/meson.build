fpcheck = executable(
  'fpcheck',
  'check.c',
  'explain.c',
  'main.c',
  'messages.c',
  'scan.c',
  c_args: strict_warnings,
  dependencies: libshim,
  install: true,
)
