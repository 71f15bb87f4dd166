name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  package:
    strategy:
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm, macos-15, macos-15-intel, windows-2025]
    runs-on: ${{ matrix.runner }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
      - name: Build the wheel, the archive and the conda package, and try each
        run: |
          rustup update stable
          .ci/package
      - name: Tell the conda packages of different systems apart
        env:
          RUNNER: ${{ matrix.runner }}
        run: |
          mkdir "target/dist/conda-$RUNNER"
          mv target/dist/*.conda "target/dist/conda-$RUNNER"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.runner }}
          path: target/dist

  publish:
    needs: package
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - name: Publish
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          for folder in conda-*; do tar cf "$folder.tar" "$folder"; done
          sha256sum -- *.whl *.tar.gz *.tar > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --generate-notes \
            ./*.whl ./*.tar.gz ./*.tar SHA256SUMS
