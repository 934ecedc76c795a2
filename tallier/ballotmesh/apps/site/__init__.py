"""What the public gets of a counted election: its record, its results and a site."""
