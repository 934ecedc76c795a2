"""The guardian, cross-compiled for rv32imc and run under QEMU."""
