# make test-engines   runs the players, exports and example pages in the real engines; ENGINE=pixi runs one file
# make test-firefox   runs those of tests/browser in Firefox; it takes ENGINE too
# make lint-js        lints and type-checks the JavaScript
# make player-types   writes scripts/players/types again, after a change to a player

ENGINE_TESTS := $(sort $(wildcard tests/*/$(or $(ENGINE),*).test.mjs))
NODE_TOOLS := tests/node_modules/.package-lock.json

.PHONY: test-engines test-firefox lint-js player-types

$(NODE_TOOLS): tests/package-lock.json | need-engines
	cd tests && npm ci

# One file at a time: each starts a browser or an engine of its own.
test-engines: need-engines $(BINARY) $(NODE_TOOLS)
	@failed=; for file in $(ENGINE_TESTS); do \
	  ATLASRUN=$(BINARY) node --test-reporter=spec $$file || failed="$$failed $$file"; \
	done; test -n "$(ENGINE_TESTS)" && test -z "$$failed" || { echo "failed:$${failed:- no such test}"; exit 1; }

test-firefox: need-firefox
	@TEST_BROWSER=firefox $(MAKE) --no-print-directory test-engines ENGINE_TESTS="$(filter tests/browser/%,$(ENGINE_TESTS))"

# The types that `export` hands out are made from the players' JSDoc, and kept in the checkout so that a build
# needs no Node.js.
write-types = tests/node_modules/.bin/tsc -p tests/tsconfig.players.json --outDir $(1)

player-types: $(NODE_TOOLS)
	$(call write-types,scripts/players/types)

lint-js: $(NODE_TOOLS)
	tests/node_modules/.bin/eslint --config tests/eslint.config.js --max-warnings 0 .
	tests/node_modules/.bin/tsc -p tests
	rm -rf build/player-types && $(call write-types,build/player-types)
	@diff -r scripts/players/types build/player-types || { echo "The players' types are stale: make player-types"; exit 1; }
