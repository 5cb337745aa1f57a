# Builds the site and publishes it on GitHub Pages. docs/installing.md says how to switch it on.
name: Pages

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read
  pages: read

concurrency:
  group: pages
  cancel-in-progress: false

jobs:
  build:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 26
      # The first build compiles Trunk and wasm-bindgen, which takes minutes.
      - uses: actions/cache@v4
        with:
          path: .tools
          key: tools-${{ hashFiles('tools/toolchain.js', 'Cargo.lock') }}
          restore-keys: tools-
      - id: pages
        uses: actions/configure-pages@v5
      - run: npm run build
        env:
          GILSCOPE_SITE: ${{ steps.pages.outputs.base_url }}
      - uses: actions/upload-pages-artifact@v4
        with:
          path: dist

  deploy:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v4
