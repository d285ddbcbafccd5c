hook_sources = files('names.c', 'program.c', 'start.c')

# fpenv starts its command as the hook would, and the wrapper takes the hook out again.
libshim_sources += hook_sources

# It names no C library, so that each loader supplies its own. Every page costs each start of a
# program some microseconds, hence one segment of code and one of data.
hook = shared_module(
  'fpcc-hook',
  hook_sources,
  'preload.c',
  c_args: strict_warnings + [
    '-fno-builtin',
    '-fno-omit-frame-pointer',
    '-fno-stack-protector',
    '-U_FORTIFY_SOURCE',
    '-includehook/weak_imports.h',
  ],
  include_directories: include_directories('..'),
  link_args: ['-nostdlib', '-Wl,-z,now,-z,norelro,-z,noseparate-code'],
  gnu_symbol_visibility: 'hidden',
  override_options: ['optimization=s', 'b_sanitize=none', 'b_lto=false', 'b_coverage=false'],
  install: true,
  install_dir: 'lib/fpcc',
)
