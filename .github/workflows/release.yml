# A tag such as v0.2.0 builds everything, and attaches it to a draft release. Nothing goes to a registry.
name: Release

on:
  push:
    tags: ['v*']
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  native:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, ubuntu-24.04-arm, macos-15, macos-15-intel, windows-latest]
    runs-on: ${{ matrix.os }}
    # A binary needs at least the glibc that it was built with, and Debian 12 has an older one than the runners.
    container: ${{ startsWith(matrix.os, 'ubuntu') && 'rust:1-bookworm' || '' }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-node@v6
        with:
          node-version: 22
      - run: rustup update stable && rustup default stable
      - run: .ci/release
      - name: The tag names this version
        if: github.ref_type == 'tag'
        run: test "$(target/release/bpmn-lsp --version)" = "bpmn-lsp ${GITHUB_REF_NAME#v}"
      - uses: actions/upload-artifact@v6
        with:
          name: ${{ matrix.os }}
          path: target/dist/*
          if-no-files-found: error

  wasm:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-node@v6
        with:
          node-version: 22
      - run: rustup update stable && rustup default stable && rustup target add wasm32-unknown-unknown
      - run: npm run wasm && npm run playground
      - run: tar -czf bpmn-lsp-playground.tgz -C editors/playground/dist .
      - uses: actions/upload-artifact@v6
        with:
          name: wasm
          path: '*.tgz'
          if-no-files-found: error

  draft:
    if: github.ref_type == 'tag'
    needs: [native, wasm]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          merge-multiple: true
      - run: sums=$(sha256sum -- *) && echo "$sums" > SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft --verify-tag --generate-notes ./*
        env:
          GH_TOKEN: ${{ github.token }}
