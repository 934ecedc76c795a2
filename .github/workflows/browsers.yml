# Runs the voting page's and the site's tests in each engine: docs/systems.md.
name: Browsers

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test-browsers:
    strategy:
      fail-fast: false
      matrix:
        # CI runs the same tests in Chromium.
        engine: [firefox, webkit]
    runs-on: ubuntu-latest
    container: python:3.11-bookworm
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      # Firefox refuses to run as root in a home that another user owns, as a container's is here.
      - run: HOME=/root make test-browsers ENGINES=${{ matrix.engine }}
