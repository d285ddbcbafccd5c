cmocka = dependency('cmocka')

subdir('bench')
subdir('audit')
subdir('fuzz')
subdir('verify')
subdir('unwind')
subdir('unit')
subdir('cases')

# The slow scripts build these themselves. This tells the linters how they are compiled.
static_library(
  'slow_programs',
  'packaging/workloads/sorting.c',
  'toolchains/programs/atomic.c',
  build_by_default: false,
  override_options: ['warning_level=0'],
)
