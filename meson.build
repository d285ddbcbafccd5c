project(
  'fpcc',
  'c',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>=0.61',
  default_options: ['c_std=c17', 'warning_level=3', 'buildtype=release'],
)

compiler = meson.get_compiler('c')
add_project_arguments(
  '-D_GNU_SOURCE',
  '-DFPCC_VERSION="@0@"'.format(meson.project_version()),
  '-DFPCC_HOST="@0@-linux"'.format(host_machine.cpu_family()),
  language: 'c',
)

# For the product's source; tests are built without them.
strict_warnings = compiler.get_supported_arguments(
  '-Wcast-qual',
  '-Wconversion',
  '-Wformat=2',
  '-Wmissing-prototypes',
  '-Wold-style-definition',
  '-Wshadow',
  '-Wsign-conversion',
  '-Wstrict-prototypes',
  '-Wundef',
  '-Wvla',
  '-Wwrite-strings',
)

program_link_args = get_option('static') ? ['-static'] : []

subdir('libshim')
subdir('wrappers')
subdir('tools/cli')
subdir('tools/fpcheck')
subdir('tools/fpenv')
install_data('config/fpcc.ini', install_dir: get_option('sysconfdir') / 'fpcc')
install_data('config/buildroot.ini', 'config/profiling.ini', install_dir: get_option('datadir') / 'fpcc')
foreach program : ['fpcheck', 'fpenv']
  install_data(
    'packaging/completion/fpcc.bash',
    rename: program,
    install_dir: get_option('datadir') / 'bash-completion/completions',
  )
endforeach
subdir('docs/man')

if get_option('tests')
  subdir('tests')
endif
