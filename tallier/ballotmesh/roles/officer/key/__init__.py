"""A key's life: the charter, the ceremony, its minutes, and drills."""
