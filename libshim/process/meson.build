libshim_sources += files(
  'cache.c',
  'command.c',
  'compiler_facts.c',
  'package_owner.c',
  'process.c',
  'process_facts.c',
  'real_tool.c',
  'scratch.c',
  'search_path.c',
  'self.c',
  'shim_directory.c',
)
