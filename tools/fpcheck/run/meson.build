# From samples to counts. The tests replay recorded samples through these.
profile_sources = files(
  'catalogue.c',
  'code_file.c',
  'exports.c',
  'jit.c',
  'jvm.c',
  'mend.c',
  'module.c',
  'perf_map.c',
  'proc.c',
  'profile.c',
  'stacks.c',
  'task.c',
  'thread_entry.c',
)

fpcheck_sources += profile_sources + files(
  'blame.c',
  'flame_boxes.c',
  'host_registers.c',
  'labels.c',
  'notes.c',
  'proc_maps.c',
  'records.c',
  'ring.c',
  'run.c',
  'sampler.c',
  'session.c',
  'summary_flame_graph.c',
  'summary_folded.c',
  'summary_json.c',
  'summary_text.c',
)
