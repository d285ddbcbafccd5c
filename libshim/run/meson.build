libshim_sources += files(
  'cache.c',
  'command.c',
  'compiler_facts.c',
  'injected.c',
  'process.c',
  'scratch.c',
  'self.c',
  'tool_search.c',
)
