fpcc = executable(
  'fpcc',
  'cc.c',
  'cc_exempt.c',
  'go.c',
  'injected.c',
  'invocation.c',
  'launch.c',
  'ld.c',
  'link_pipes.c',
  'link_step.c',
  'main.c',
  'messages.c',
  'rustc.c',
  'sframe_output.c',
  'sframe_tools.c',
  'strip.c',
  'zig.c',
  'zig_build.c',
  c_args: strict_warnings,
  link_args: program_link_args,
  dependencies: libshim,
  install: true,
)

foreach name : ['fpc++', 'fpld', 'fprustc']
  custom_target(
    output: name,
    command: ['ln', '-sf', 'fpcc', '@OUTPUT@'],
    depends: fpcc,
    build_by_default: true,
  )
  install_symlink(name, pointing_to: 'fpcc', install_dir: get_option('bindir'))
endforeach
