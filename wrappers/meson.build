# fpenv and fpcheck's lint read the tools' descriptors too, so all but main.c is a library.
wrapper_sources = files(
  'cc_exempt.c',
  'cc_objects.c',
  'cc_step.c',
  'invocation.c',
  'link_check.c',
  'link_guard.c',
  'link_pipes.c',
  'link_probe.c',
  'link_step.c',
  'messages.c',
  'sframe_tools.c',
  'tool_name.c',
  'tool_search.c',
  'wrapper.c',
)
subdir('tools')

wrappers_alone = declare_dependency(
  link_with: static_library(
    'wrappers',
    wrapper_sources,
    c_args: strict_warnings,
    dependencies: libshim_alone,
  ),
  include_directories: include_directories('.'),
  dependencies: libshim_alone,
)
wrappers = declare_dependency(dependencies: [wrappers_alone, libshim])

# If fpcc is the compiler, it would refuse the system's static libraries, which have no frames.
is_built_by_fpcc = run_command(
  compiler.cmd_array(),
  ['-S', '-xc', '/dev/null', '-o', '/dev/null'],
  env: {'FPCC_DEBUG': '1'},
  check: false,
).stderr().contains('-fno-omit-frame-pointer')

# Distributions build with `plain`, and want shared libraries.
static_wrapper = get_option('static_wrapper').disable_auto_if(
  get_option('buildtype') == 'plain' or get_option('b_sanitize') != 'none' or is_built_by_fpcc,
)
is_static = get_option('static')
fpcc_needs = libshim_needs
if static_wrapper.allowed() and not is_static
  static_needs = [dependency('threads')]
  foreach name : libshim_libraries
    static_needs += dependency(name, static: true)
  endforeach
  is_static = static_wrapper.require(
    compiler.has_function('dwarf_begin_elf', args: '-static', dependencies: static_needs),
    error_message: 'the static libraries of libc, elfutils and inih are not all installed',
  ).allowed()
  fpcc_needs = is_static ? static_needs : libshim_needs
endif

fpcc = executable(
  'fpcc',
  'main.c',
  c_args: strict_warnings,
  link_args: is_static ? ['-static', '-Wl,--gc-sections'] : [],
  dependencies: [wrappers_alone, fpcc_needs],
  install: true,
)

foreach name : ['fpc++', 'fpcc-launch', 'fpld', 'fprustc']
  custom_target(
    output: name,
    command: ['ln', '-sf', 'fpcc', '@OUTPUT@'],
    depends: fpcc,
    build_by_default: true,
  )
  install_symlink(name, pointing_to: 'fpcc', install_dir: get_option('bindir'))
endforeach
