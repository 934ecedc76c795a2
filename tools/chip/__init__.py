"""Runs the real firmware in Espressif's QEMU. See docs/firmware.md."""
