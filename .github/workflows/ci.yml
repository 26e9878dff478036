name: CI

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

env:
  OMP_NUM_THREADS: "1"
  PYTHONUTF8: "1"

jobs:
  tests:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
          cache: pip
          cache-dependency-path: constraints.txt
      - run: python -m pip install --constraint constraints.txt --editable '.[test]'
      # Without CI set, the tests of pages are skipped where they find no browser, as on macOS and Windows.
      - run: env -u CI python -m pytest --numprocesses auto -m 'not extra'

  image:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    env:
      ENTRY: submissions/voight-kampff
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: python -m pip install --constraint constraints.txt . tira
      - run: profiler train -i "$ENTRY/train.jsonl" --task voight-kampff -o "$ENTRY/voight-kampff.model"
      - name: Build the image
        run: |
          profiler submission build "$ENTRY"
          docker build --tag entry "$ENTRY/build"
      - name: Run it without a network
        run: |
          mkdir input output
          cp "$ENTRY/val.jsonl" input/dataset.jsonl
          docker run --rm --network none --volume "$PWD/input:/input:ro" --volume "$PWD/output:/output" \
            entry run -i /input -o /output --model /submission/model.zip
          profiler validate -i output --input input
      - name: Rehearse each example under TIRA's limits
        run: |
          profiler submission check "$ENTRY" -i input
          profiler submission check submissions/pan19 -i examples/pan
          profiler submission check submissions/own-plugin -i examples/pan
