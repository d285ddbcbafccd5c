libshim_sources += files(
  'layout.c',
  'layout_row.c',
  'proof/abi.c',
  'proof/checks.c',
  'proof/comparison.c',
  'proof/contents.c',
  'proof/junctions.c',
  'proof/paths.c',
  'proof/proof.c',
  'proof/prover.c',
  'proof/table.c',
  'proof/wording.c',
)
