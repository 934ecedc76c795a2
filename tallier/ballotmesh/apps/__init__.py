"""What people see and type. A view holds no election logic and no SQL."""
