# Packs the command that `.ci/package` has built and staged, so that all three packages hold the
# same program. On Linux that program needs only glibc 2.17.
package:
  name: coloc-report
  version: ${{ env.get("COLOC_REPORT_VERSION") }}

source:
  path: ${{ env.get("COLOC_REPORT_STAGED") }}
  use_gitignore: false

build:
  number: 0
  dynamic_linking:
    binary_relocation: false
  script:
    - if: unix
      then:
        - mkdir -p "$PREFIX/bin" "$PREFIX/share/man/man1"
        - cp coloc-report "$PREFIX/bin/"
        - cp coloc-report.1 "$PREFIX/share/man/man1/"
      else:
        - if not exist "%LIBRARY_BIN%" mkdir "%LIBRARY_BIN%"
        - copy coloc-report.exe "%LIBRARY_BIN%"

requirements:
  run:
    - if: linux
      then: __glibc >=2.17

tests:
  - script:
      - coloc-report example simulated study
      - coloc-report build study/analysis.yaml

about:
  summary: Colocalization reports that show the whole range of a justified prior
  license: MIT OR Apache-2.0
  license_file: [LICENSE-APACHE, LICENSE-MIT]
