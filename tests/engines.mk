# make test-engines   runs the players, exports and example pages in the real engines; ENGINE=pixi runs one file
# make lint-js        lints and type-checks the JavaScript
# make player-types   writes scripts/players/types again, after a change to a player

ENGINE_TESTS := $(sort $(shell find tests -name '$(or $(ENGINE),*).test.mjs'))

.PHONY: test-engines lint-js player-types

node_modules/.package-lock.json: package-lock.json | need-engines
	npm ci

# One file at a time: each starts a browser or an engine of its own.
test-engines: need-engines $(BINARY) node_modules/.package-lock.json
	@failed=; for file in $(ENGINE_TESTS); do \
	  ATLASRUN=$(BINARY) node --test-reporter=spec $$file || failed="$$failed $$file"; \
	done; test -n "$(ENGINE_TESTS)" && test -z "$$failed" || { echo "failed:$${failed:- no such test}"; exit 1; }

# The types that `export` hands out are made from the players' JSDoc, and kept in the checkout so that a build
# needs no Node.js.
write-types = node_modules/.bin/tsc -p tests/tsconfig.players.json --outDir $(1)

player-types: node_modules/.package-lock.json
	$(call write-types,scripts/players/types)

lint-js: node_modules/.package-lock.json
	node_modules/.bin/eslint --max-warnings 0 .
	node_modules/.bin/tsc -p .
	rm -rf build/player-types && $(call write-types,build/player-types)
	@diff -r scripts/players/types build/player-types || { echo "The players' types are stale: make player-types"; exit 1; }
