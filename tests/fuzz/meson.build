foreach target : ['code', 'config', 'elf', 'go_table', 'response_file', 'sframe']
  name = 'fuzz_' + target
  if get_option('fuzz')
    executable(name, name + '.c', dependencies: libshim, link_args: '-fsanitize=fuzzer')
  else
    # So that every build compiles it, and the linters know how.
    static_library(name, name + '.c', dependencies: libshim)
  endif
endforeach
