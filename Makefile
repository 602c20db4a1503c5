# make            builds build/atlasrun
# make test       runs the specs; SPEC=tests/layout runs some of them
# SANITIZE=address or SANITIZE=thread builds and tests in a folder of its own.

PREFIX ?= /usr/local
CFLAGS ?= -O3 -g
BUILD := build$(if $(SANITIZE),/$(SANITIZE))
BINARY := $(BUILD)/atlasrun

LUA = $(firstword $(foreach name,lua5.4 lua-5.4 lua54 lua,$(shell pkg-config --exists '$(name) >= 5.4' && echo $(name))))
CODECS := libpng libwebp libwebpdemux libjpeg
# Unfused, unreordered floating point keeps the bytes the same on every instruction set.
LANGUAGE := -std=c11 -D_GNU_SOURCE -ffp-contract=off -fno-math-errno -fno-trapping-math -pthread
WARNINGS := -Wall -Wextra -Wshadow -Wstrict-prototypes -Wvla -Wno-missing-field-initializers
SANITIZE_address := -O1 -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all -fno-omit-frame-pointer
SANITIZE_thread := -O1 -fsanitize=thread
# Only the runtime gets Lua's include path, so the compiler keeps Lua out of modules/.
MODULE_INCLUDES = -Imodules $(patsubst -I%,-isystem %,$(shell pkg-config --cflags $(CODECS)))
RUNTIME_INCLUDES = -Imodules -Iruntime -I$(BUILD) $(patsubst -I%,-isystem %,$(shell pkg-config --cflags $(LUA)))
COMPILE = $(CC) $(LANGUAGE) $(WARNINGS) $(CFLAGS) $(SANITIZE_$(SANITIZE)) -MMD -MP

MODULE_SOURCES := $(sort $(shell find modules -name '*.c'))
RUNTIME_SOURCES := $(sort $(wildcard runtime/*.c))
OBJECTS := $(patsubst %.c,$(BUILD)/%.o,$(MODULE_SOURCES) $(RUNTIME_SOURCES))
EMBEDDED := $(sort $(shell find scripts -mindepth 2 -type f))

.PHONY: all test clean FORCE
.DELETE_ON_ERROR:

all: $(BINARY)

$(BINARY): $(OBJECTS)
	$(CC) $(CFLAGS) $(SANITIZE_$(SANITIZE)) $(LDFLAGS) -pthread -Wl,-E -o $@ $^ $(shell pkg-config --libs $(LUA) $(CODECS)) -lm

$(BUILD)/modules/%.o: modules/%.c
	@mkdir -p $(@D)
	$(COMPILE) $(MODULE_INCLUDES) -c -o $@ $<

$(BUILD)/runtime/%.o: runtime/%.c
	@mkdir -p $(@D)
	$(COMPILE) $(RUNTIME_INCLUDES) -c -o $@ $<

# Lists what the host holds: the files below scripts/, the native stages and the bindings.
$(BUILD)/contents.h: FORCE
	@mkdir -p $(@D)
	@{ echo '#define EMBEDDED_FILES(X) \'; \
	  number=0; for file in $(EMBEDDED); do number=$$((number + 1)); echo "X($$number, \"$${file#scripts/}\") \\"; done; \
	  echo; echo '#define NATIVE_STAGES(X) \'; \
	  sed -n 's/^const Stage stage_\([a-z_]*\) = .*/X(\1) \\/p' $(MODULE_SOURCES); \
	  echo; echo '#define BINDINGS(X) \'; \
	  sed -n 's/^void bind_\([a-z_]*\)(lua_State \*L) {/X(\1) \\/p' $(RUNTIME_SOURCES); \
	  echo; } > $@.new
	@cmp -s $@.new $@ && rm $@.new || mv $@.new $@

$(filter $(BUILD)/runtime/%,$(OBJECTS)): | $(BUILD)/contents.h
$(BUILD)/runtime/embedded.o: $(EMBEDDED)

test: $(BINARY)
	$(BINARY) tests/run.lua -- $(SPEC)

clean:
	rm -rf build

-include $(OBJECTS:.o=.d)
