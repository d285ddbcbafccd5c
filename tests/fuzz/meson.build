# Each target, and what it links.
fuzz_targets = {
  'archive': fpcheck_parts,
  'build_file': fpcheck_parts,
  'code': libshim,
  'config': libshim,
  'elf': libshim,
  'go_table': libshim,
  'link_map': libshim,
  'object': libshim,
  'packages': fpcheck_parts,
  'perf_data': fpcheck_parts,
  'pprof': fpcheck_parts,
  'response_file': libshim,
  'sframe': libshim,
}

foreach target, needs : fuzz_targets
  name = 'fuzz_' + target
  if get_option('fuzz')
    executable(name, name + '.c', dependencies: needs, link_args: '-fsanitize=fuzzer')
  else
    # So that every build compiles it, and the linters know how.
    static_library(name, name + '.c', dependencies: needs)
  endif
endforeach
