# The tests compile these themselves. Here, the linters learn how.
foreach name : ['forbid_sampling', 'made_code', 'spin']
  static_library(name, 'programs' / name + '.c')
endforeach
