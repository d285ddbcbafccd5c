libshim_sources = []
subdir('base')
subdir('policy')
subdir('run')
subdir('elf')
subdir('report')
subdir('verify')

libshim_needs = [
  dependency('libelf'),
  dependency('libdw'),
  dependency('inih'),
  dependency('threads'),
]

libshim = declare_dependency(
  link_with: static_library(
    'shim',
    libshim_sources,
    c_args: strict_warnings,
    dependencies: libshim_needs,
  ),
  include_directories: include_directories('.'),
  dependencies: libshim_needs,
)
