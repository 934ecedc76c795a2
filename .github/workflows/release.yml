# Builds the image for each chip, in the layout that `ballotmesh flash` takes.
#
# An image links wolfSSL (GPLv3) with Espressif's libraries that have no source, so it may not be
# distributable. Images are kept only where the repository variable KEEP_FIRMWARE is "true".
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  firmware:
    runs-on: ubuntu-latest
    container: espressif/idf:v5.3.1
    timeout-minutes: 40
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4

      - name: Build
        run: |
          git config --global --add safe.directory '*'
          . "$IDF_PATH/export.sh"
          for chip in esp32 esp32s3 esp32c3; do
            idf.py -C firmware set-target "$chip" build size
            mkdir -p "dist/firmware/$chip"
            (cd firmware/build && cp --parents flasher_args.json ballotmesh.bin \
              bootloader/bootloader.bin partition_table/partition-table.bin "../../dist/firmware/$chip")
            cp firmware/dependencies.lock "dist/firmware/$chip"
          done
          (cd dist/firmware && sha256sum ./*/*.bin ./*/*/*.bin | tee SHA256SUMS)

      - if: vars.KEEP_FIRMWARE == 'true'
        uses: actions/upload-artifact@v4
        with:
          name: ballotmesh-firmware
          path: dist/firmware
          if-no-files-found: error
