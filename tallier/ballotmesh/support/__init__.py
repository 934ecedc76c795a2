"""What any program needs: errors, limits, files, text and workers."""
