executable(
  'compare_with_zydis',
  'tools/compare_with_zydis.c',
  dependencies: [libshim, compiler.find_library('Zydis')],
)
executable('print_decoding', 'tools/print_decoding.c', dependencies: libshim)
