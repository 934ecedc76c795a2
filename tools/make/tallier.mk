.PHONY: bench-tallier bench-tallier-scale

# PARTS picks some of: encrypt verify verify_large_ballot election two_cores bad_ballots
# nonce_proofs multiplication
# LIBRARY_STRIDE=10 gives the library only every tenth ballot, for a quick run.
# BALLOTMESH_KERNEL=avx2 or openssl measures a slower kernel than this processor's best.
bench-tallier: setup
	$(BIN)/python -m tools.bench.tallier $(PARTS)

# Needs 4 GB of disk for a while.
bench-tallier-scale: setup
	$(BIN)/python -m tools.bench.tallier --out build/bench/tallier-scale.json scale
