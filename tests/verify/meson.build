zydis = compiler.find_library('Zydis')

executable('compare_with_zydis', 'tools/compare_with_zydis.c', dependencies: [libshim, zydis])
executable('print_decoding', 'tools/print_decoding.c', dependencies: libshim)
executable('witness', 'tools/witness.c', dependencies: [libshim, zydis])
