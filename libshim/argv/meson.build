libshim_sources += files(
  'cc_command.c',
  'cc_options.c',
  'cc_rewrite.c',
  'ld_command.c',
  'response_file.c',
  'rewrite.c',
  'rustc_command.c',
  'target.c',
  'tool_name.c',
)
