benchmark(
  'figures',
  find_program('run'),
  args: meson.current_build_dir() / 'work',
  timeout: 0,
)

# The benchmark links this itself, statically. This tells the linters how it is compiled.
static_library('stub_compiler', 'stub_compiler.c', build_by_default: false)
