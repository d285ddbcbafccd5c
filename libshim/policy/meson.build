libshim_sources += files(
  'accepted_code.c',
  'assess.c',
  'code_identity.c',
  'probe.c',
  'problem.c',
  'require_sframe.c',
  'require_symbols.c',
  'stable_name.c',
  'startup_code.c',
  'user_space.c',
)
