"""Verifiable elections whose keys live on a mesh of ESP32 boards."""
