"""The arithmetic as the ESP32's and the S3's code, traced under QEMU."""
