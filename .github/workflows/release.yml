name: Release
on:
  push:
    tags: ["v*"]
permissions:
  contents: read
jobs:
  build:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - uses: actions/setup-node@v5
        with:
          node-version: 22
          cache: npm
      - run: node build.mjs && cp docs/index.html buttercup.html
      - uses: actions/upload-artifact@v7
        with:
          name: single-file
          path: buttercup.html

  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
      - uses: actions/download-artifact@v8
        with:
          name: single-file
      - run: .github/release.sh "$GITHUB_REF_NAME" buttercup.html
        env:
          GH_TOKEN: ${{ github.token }}
