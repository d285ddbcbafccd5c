fpcheck = executable(
  'fpcheck',
  'check.c',
  'explain.c',
  'main.c',
  'messages.c',
  'scan.c',
  c_args: strict_warnings,
  link_args: program_link_args,
  dependencies: libshim,
  install: true,
)
