fpcheck_sources += files(
  'attestation.c',
  'grounds.c',
  'log_reader.c',
  'messages.c',
  'output.c',
  'replacement.c',
)
