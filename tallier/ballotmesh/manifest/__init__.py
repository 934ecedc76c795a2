"""What is on the ballot."""
