"""The pages of the first step: the ballot, its proofreading, and the guardians."""
