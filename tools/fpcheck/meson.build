# Debian's shared libarchive loads libxml2 and ICU, which would triple the time to start. Its static
# one needs only the decompressors, because stream.c enables no other reader.
libarchive = [compiler.find_library('archive', static: true, required: false)]
foreach name : ['z', 'bz2', 'lzma', 'zstd']
  libarchive += compiler.find_library(name, static: true, required: get_option('static'))
endforeach
libarchive_probe = '''#include <archive.h>
int main(void) {
  struct archive *a = archive_read_new();
  return archive_read_support_filter_bzip2(a) + archive_read_support_filter_gzip(a) +
    archive_read_support_filter_xz(a) + archive_read_support_filter_zstd(a) +
    archive_read_support_format_tar(a);
}'''
if not get_option('static') and not compiler.links(
  libarchive_probe,
  dependencies: libarchive,
  name: 'static libarchive',
)
  libarchive = [dependency('libarchive')]
endif

zlib = dependency('zlib', static: get_option('static'))

jansson = compiler.find_library('jansson', static: true, required: get_option('static'))
if not compiler.links('#include <jansson.h>\nint main(void) { return !json_object(); }', dependencies: jansson)
  jansson = dependency('jansson')
endif

subdir('audit')
subdir('live')

fpcheck = executable(
  'fpcheck',
  audit_sources,
  live_sources,
  'baseline.c',
  'check.c',
  'explain.c',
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
  dependencies: [libshim, libarchive, jansson, zlib],
  install: true,
)
