# The tests compile these themselves. Here, the linters learn how.
foreach name : [
  'callers',
  'forbid_sampling',
  'made_code',
  'shapes_of_calls',
  'skip_hours',
  'spin',
  'use_library',
]
  static_library(name, 'programs' / name + '.c')
endforeach

executable('replay', 'tools/replay.c', dependencies: fpcheck_parts)
