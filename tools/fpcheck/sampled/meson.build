fpcheck_sources += files(
  'code_file.c',
  'jit.c',
  'jvm.c',
  'module.c',
  'perf_map.c',
  'proc.c',
  'task.c',
  'thread_entry.c',
)
