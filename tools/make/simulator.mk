SOAK_SEED ?= 1
DROP_TEST = $(BIN)/ballotmesh drop-test --jobs $(JOBS) --seed $(SOAK_SEED)

.PHONY: soak loss-curve

soak: setup
	$(DROP_TEST) --scenario transport --runs 100000
	$(DROP_TEST) --scenario elections --runs 2000
	$(DROP_TEST) --scenario election-each-datagram-dropped
	$(DROP_TEST) --scenario election-each-write-cut
	$(DROP_TEST) --scenario election-meeting-each-write-cut

loss-curve: setup
	$(DROP_TEST) --runs 20 --curve docs/loss-curve.svg
