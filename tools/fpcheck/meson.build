if get_option('static')
  # pkg-config would add libxml2 and ICU, which none of the readers in audit/stream.c needs.
  fpcheck_needs = []
  foreach name : ['archive', 'z', 'bz2', 'lzma', 'zstd', 'jansson']
    fpcheck_needs += compiler.find_library(name, static: true)
  endforeach
else
  fpcheck_needs = [dependency('libarchive'), dependency('jansson'), dependency('zlib')]
endif

subdir('audit')
subdir('lint')
subdir('live')

fpcheck = executable(
  'fpcheck',
  audit_sources,
  lint_sources,
  live_sources,
  'baseline.c',
  'check.c',
  'explain.c',
  'lint.c',
  'lint_report.c',
  'main.c',
  'map.c',
  'messages.c',
  'output.c',
  'replacement.c',
  'report.c',
  'report_summary.c',
  'report_text.c',
  'run.c',
  'scan.c',
  'terminal.c',
  c_args: strict_warnings,
  link_args: program_link_args,
  dependencies: [libshim, fpcheck_needs],
  install: true,
)
