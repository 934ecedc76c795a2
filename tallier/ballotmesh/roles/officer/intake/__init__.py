"""Takes files of ballots into the box, whoever made them and whether or not they are encrypted."""
