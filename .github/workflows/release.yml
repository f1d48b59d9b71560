# Builds the command for each system when a version tag is pushed, and attaches the builds to a draft release.
# This workflow has been linted, but has never been run.
name: release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    strategy:
      matrix:
        include:
          - { os: windows-latest, target: x86_64-pc-windows-msvc, binary: tamefit.exe }
          - { os: macos-latest, target: aarch64-apple-darwin, binary: tamefit }
          - { os: ubuntu-22.04, target: x86_64-unknown-linux-gnu, binary: tamefit }
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    env:
      TARGET: ${{ matrix.target }}
      BINARY: ${{ matrix.binary }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable && rustup target add "$TARGET"
      - run: cargo test --locked
      - run: cargo build --locked --release --target "$TARGET"
      - name: Pack
        run: |
          mkdir tamefit
          cp "target/$TARGET/release/$BINARY" README.md LICENSE data/LICENSE-ARKStatsExtractor tamefit/
          cp -r docs tamefit/
          if [ "$RUNNER_OS" = Windows ]; then
            7z a "tamefit-$TARGET.zip" tamefit
          else
            tar -czf "tamefit-$TARGET.tar.gz" tamefit
          fi
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: tamefit-${{ matrix.target }}.*

  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft --generate-notes tamefit-*
        env:
          GH_TOKEN: ${{ github.token }}
