name: CI

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

env:
  CARGO_TERM_COLOR: always
  # Nothing is built twice, so incremental builds would only cost time and disk.
  CARGO_INCREMENTAL: "0"

jobs:
  test:
    name: Test and lint on Linux
    runs-on: ubuntu-latest
    # scripts/install-packages knows Debian's package names. Rust is pinned because each release brings new lints.
    container: rust:1.95-bookworm
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - run: rustup component add clippy rustfmt
      # It installs what the tests need, with Mesa's lavapipe in place of a GPU.
      - run: .ci/run

  windows:
    name: Build on Windows
    runs-on: windows-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      # Windows has no HDF5 library, so the runner's CMake builds one.
      - run: cargo build --locked --features static-hdf5
      - run: target/debug/lbm.exe check configs/cavity.toml --backend cpu

  macos:
    name: Build on macOS
    runs-on: macos-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - run: scripts/install-packages build
      - run: cargo build --locked
      - run: target/debug/lbm check configs/cavity.toml --backend cpu
