name: test
on: [push, pull_request]
permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: .ci/run

  # The tests that need no display, GPU or Unix signal.
  other:
    strategy:
      fail-fast: false
      matrix:
        os: [windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    steps:
      # The golden hashes cover the text of levels.
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - run: cargo build --locked --workspace --bins --examples
      - run: cargo test --locked --workspace --no-fail-fast --test golden --test formats --test world --test rollback --test physics --test transport
      - run: cargo test --locked --workspace --test net -- seeded internet:: sessions::
      - run: cargo test --locked --no-fail-fast --package tnx-core --package tnx-net --package tnx-physics --lib
