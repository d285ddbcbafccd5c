libshim_sources += files(
  'aliases.c',
  'config.c',
  'config_file.c',
  'config_layers.c',
  'exemption.c',
  'ini_lines.c',
  'settings.c',
  'suggest.c',
)
