case_runner = executable('run_cases', 'run_cases.c', dependencies: libshim)

foreach name : ['cc_flags', 'cc_stages', 'keep_symbols', 'rustc', 'targets']
  test(name, case_runner, args: files(name + '.cases'))
endforeach
