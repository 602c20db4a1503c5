# make test-engines   runs the players, exports and example pages in the real engines; ENGINE=pixi runs one file
# make lint-js        lints and type-checks the JavaScript

ENGINE_TESTS := $(sort $(shell find tests -name '$(or $(ENGINE),*).test.mjs'))

.PHONY: test-engines lint-js

node_modules/.package-lock.json: package-lock.json
	npm ci

# One file at a time: each starts a browser or an engine of its own.
test-engines: need-engines $(BINARY) node_modules/.package-lock.json
	@failed=; for file in $(ENGINE_TESTS); do \
	  ATLASRUN=$(BINARY) node --test-reporter=spec $$file || failed="$$failed $$file"; \
	done; test -n "$(ENGINE_TESTS)" && test -z "$$failed" || { echo "failed:$${failed:- no such test}"; exit 1; }

lint-js: node_modules/.package-lock.json
	node_modules/.bin/eslint --max-warnings 0 .
