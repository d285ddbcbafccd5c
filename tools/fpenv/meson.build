fpenv_sources = files('command.c', 'environment.c', 'main.c', 'show_config.c')
subdir('build')
subdir('look')
subdir('root')
subdir('runtime')

fpenv = executable(
  'fpenv',
  fpenv_sources,
  c_args: strict_warnings,
  link_args: program_link_args,
  dependencies: [cli, wrappers],
  install: true,
)
