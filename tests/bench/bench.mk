# make bench measures memory, edge quality and speed beside their peers; ONLY="key speed" picks some.
DATA ?= ../shared

.PHONY: bench
bench: $(BINARY)
	@scripts/setup test bench
	/usr/bin/python3 -B tests/bench/bench.py --binary $(BINARY) --data $(DATA) $(ONLY)
