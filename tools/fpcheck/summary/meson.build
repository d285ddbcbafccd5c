fpcheck_sources += files(
  'blame.c',
  'flame_boxes.c',
  'flame_graph.c',
  'folded.c',
  'json.c',
  'labels.c',
  'notes.c',
  'outcome.c',
  'pprof.c',
  'rebuilds.c',
  'text.c',
)
