# make bench measures memory, edge quality and speed beside their peers; ONLY="key speed" picks some.
DATA ?= ../shared

.PHONY: bench
bench: need-bench $(BINARY)
	/usr/bin/python3 -B tests/bench/bench.py --binary $(BINARY) --data $(DATA) $(ONLY)
