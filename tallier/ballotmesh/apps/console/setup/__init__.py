"""The pages of the first step: the ballot, its proof, and the guardians."""
