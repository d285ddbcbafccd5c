if get_option('static')
  # pkg-config would add libxml2 and ICU, which none of the readers in scan/stream.c needs.
  fpcheck_needs = []
  foreach name : ['archive', 'z', 'bz2', 'lzma', 'zstd', 'lz4', 'nettle', 'jansson', 'protobuf-c']
    fpcheck_needs += compiler.find_library(name, static: true)
  endforeach
else
  fpcheck_needs = [
    dependency('libarchive'),
    dependency('jansson'),
    dependency('libprotobuf-c'),
    dependency('libzstd'),
    dependency('nettle'),
    dependency('zlib'),
  ]
endif

# It halves the time for gzip. See scan/deflate.h.
isal = dependency('libisal', required: get_option('isal').disable_auto_if(get_option('static')))
fpcheck_needs += isal

fpcheck_sources = files('hash_table.c', 'map.c')
subdir('explain')
subdir('lint')
subdir('mend')
subdir('output')
subdir('packages')
subdir('perf')
subdir('pprof')
subdir('report')
subdir('run')
subdir('sampled')
subdir('scan')
subdir('stacks')
subdir('summary')

# All but main(), which the tests' tools and the fuzzers link too.
fpcheck_parts = declare_dependency(
  link_with: static_library(
    'fpcheck',
    fpcheck_sources,
    c_args: strict_warnings,
    dependencies: [cli, wrappers, fpcheck_needs],
  ),
  include_directories: include_directories('.'),
  dependencies: [cli, wrappers, fpcheck_needs],
)

fpcheck = executable(
  'fpcheck',
  'main.c',
  c_args: strict_warnings,
  link_args: program_link_args,
  dependencies: fpcheck_parts,
  install: true,
)
