wrapper_sources += files(
  'cc.c',
  'go.c',
  'launcher.c',
  'ld.c',
  'make.c',
  'rustc.c',
  'rustc_query.c',
  'strip.c',
  'zig.c',
  'zig_build.c',
)
