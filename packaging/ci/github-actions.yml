# A workflow for a project that builds with make. Set the repository's variable FPCC_BUNDLE_URL to
# where you keep the result of scripts/bundle.
name: frame pointers
on: [push, pull_request]

jobs:
  build:
    runs-on: ubuntu-latest
    env:
      FPCC_BUNDLE_URL: ${{ vars.FPCC_BUNDLE_URL }}
    steps:
      - uses: actions/checkout@v4
      - name: Put the job under fpcc
        run: |
          curl -fsSL -o "$RUNNER_TEMP/fpcc.tar.gz" "$FPCC_BUNDLE_URL"
          tar -C "$RUNNER_TEMP" -xzf "$RUNNER_TEMP/fpcc.tar.gz"
          export PATH="$RUNNER_TEMP/fpcc/bin:$PATH" FPCC_LOG="$RUNNER_TEMP/fpcc.log"
          fpenv --print=env >>"$GITHUB_ENV"
      - name: Build
        run: |
          make
      - name: Check what was built
        run: |
          fpcheck report "$FPCC_LOG" >>"$GITHUB_STEP_SUMMARY"
          fpcheck .
