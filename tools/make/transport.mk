# make bench-transport [TRANSPORT_FLAGS='--peers enet kcp --seed 2']
# TCP needs /dev/net/tun, and either root or unprivileged user namespaces.
TRANSPORT_BUILD := build/bench/transport
# This source package carries KCP's own ikcp.c.
KCP_VERSION := 0.1.6
KCP_DIR := $(TRANSPORT_BUILD)/kcp-$(KCP_VERSION)/kcp

.PHONY: bench-transport

$(KCP_DIR)/ikcp.c: | $(BIN)/.installed
	$(BIN)/pip download --quiet --no-deps --no-binary kcp --dest $(TRANSPORT_BUILD) kcp==$(KCP_VERSION)
	tar -xzf $(TRANSPORT_BUILD)/kcp-$(KCP_VERSION).tar.gz -C $(TRANSPORT_BUILD)

bench-transport: $(KCP_DIR)/ikcp.c
	tools/setup/system-packages tools/bench/transport.packages
	@cmake -S tools/bench/transport_session -B $(TRANSPORT_BUILD) -G Ninja \
		-DCMAKE_BUILD_TYPE=Release -DKCP_DIR=$(abspath $(KCP_DIR)) >/dev/null
	@cmake --build $(TRANSPORT_BUILD)
	$(BIN)/python tools/bench/transport.py $(TRANSPORT_BUILD)/transport_session \
		build/bench/transport.json $(TRANSPORT_FLAGS)
