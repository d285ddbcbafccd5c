libshim_sources += files(
  'layout.c',
  'layout_row.c',
  'proof/abi.c',
  'proof/comparison.c',
  'proof/contents.c',
  'proof/paths.c',
  'proof/proof.c',
  'proof/table.c',
  'proof/wording.c',
)
