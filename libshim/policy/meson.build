libshim_sources += files(
  'accepted_code.c',
  'assess.c',
  'code_identity.c',
  'probe.c',
  'problem.c',
  'require_sframe.c',
  'require_symbols.c',
  'require_unwind.c',
  'stable_name.c',
  'user_space.c',
)
