libshim_sources = []
subdir('base')
subdir('argv')
subdir('config')
subdir('hook')
subdir('origin')
subdir('policy')
subdir('process')
subdir('elf')
subdir('report')
subdir('discover')
subdir('decode')
subdir('verify')
subdir('unwind')

libshim_libraries = ['libelf', 'libdw', 'inih', 'liblzma', 'zlib']
libshim_needs = [dependency('threads')]
foreach name : libshim_libraries
  libshim_needs += dependency(name, static: get_option('static'))
endforeach

# A linker takes it only for an elfutils that lacks these functions.
elfutils_search = static_library('elfutils_search', '../packaging/elfutils_search.c', c_args: strict_warnings)
if get_option('static')
  libshim_needs += declare_dependency(link_with: elfutils_search)
endif

libshim_headers = []
foreach needed : libshim_needs
  libshim_headers += needed.partial_dependency(compile_args: true, includes: true)
endforeach

# Without the libraries that it needs, which the wrapper links in a way of its own.
libshim_alone = declare_dependency(
  link_with: static_library(
    'shim',
    libshim_sources,
    c_args: strict_warnings,
    dependencies: libshim_headers,
  ),
  include_directories: include_directories('.'),
  dependencies: libshim_headers,
)
libshim = declare_dependency(dependencies: [libshim_alone, libshim_needs])
