# Holds elections with the real firmware, on chips in Espressif's emulator.
name: Chip

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test-chip:
    runs-on: ubuntu-latest
    container: espressif/idf:v5.3.1
    timeout-minutes: 60
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4

      # The container's own Python is too old for the tallier, and ESP-IDF goes on using it.
      - uses: actions/setup-python@v5
        id: python
        with:
          python-version: "3.11"
          update-environment: false

      - name: Test
        env:
          PYTHON: ${{ steps.python.outputs.python-path }}
        run: |
          git config --global --add safe.directory '*'
          . "$IDF_PATH/export.sh"
          make test-chip
