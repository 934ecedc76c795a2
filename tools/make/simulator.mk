SOAK_SEED ?= 1
LOSS_RUNS ?= 20
DROP_TEST = $(BIN)/ballotmesh drop-test --jobs $(JOBS) --seed $(SOAK_SEED)

.PHONY: soak soak-loss loss-curve

soak: setup
	$(DROP_TEST) --scenario transport --runs 100000
	$(DROP_TEST) --scenario elections --runs 2000
	$(DROP_TEST) --scenario election-each-datagram-dropped
	$(DROP_TEST) --scenario election-each-write-cut
	$(DROP_TEST) --scenario election-meeting-each-write-cut

LASTING_LOSS = $(DROP_TEST) --runs $(LOSS_RUNS) --lasting --loss-percent
FIVE_GUARDIANS := three-lossy-hops smallest-mtu p256 meeting

soak-loss: setup
	set -e; listing=$$($(DROP_TEST) --scenario elections --list); \
	for name in $$(echo "$$listing" | cut -d ' ' -f 1); do $(LASTING_LOSS) 40 --scenario $$name; done
	set -e; for name in $(FIVE_GUARDIANS); do $(LASTING_LOSS) 50 --scenario election-$$name; done

loss-curve: setup
	$(DROP_TEST) --runs 20 --curve docs/loss-curve.svg
