"""What is on the ballot and how it is marked, and the readers of users' files."""
