libshim_sources += files(
  'command.c',
  'compiler_facts.c',
  'process.c',
  'scratch.c',
  'self.c',
  'tool_search.c',
)
