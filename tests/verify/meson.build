zydis = compiler.find_library('Zydis')

executable('compare_with_zydis', 'tools/compare_with_zydis.c', dependencies: [libshim, zydis])
executable('print_decoding', 'tools/print_decoding.c', dependencies: libshim)
executable('compare_short_cuts', 'tools/compare_short_cuts.c', dependencies: libshim)
executable('generate_functions', 'tools/generate_functions.c', dependencies: libshim)
executable('witness', 'tools/witness.c', dependencies: [libshim, zydis])

# The tests compile these themselves. This tells the linters how.
static_library(
  'programs',
  'programs/shapes.c',
  'programs/walker.c',
  'programs/workload.c',
  build_by_default: false,
  override_options: ['warning_level=0'],
)
