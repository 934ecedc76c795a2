"""An open poll: the ballot box, the roll, remote voters, and the close."""
