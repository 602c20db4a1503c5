// Animated WebP.
#include <sys/mman.h>
#include <unistd.h>

#include "fuzz.h"
#include "video/animation.h"

static void fuzz(const uint8_t *data, size_t size) {
  int file = memfd_create("animation", 0);
  REQUIRE(file >= 0 && write(file, data, size) == (ssize_t)size);
  char path[32];
  (void)snprintf(path, sizeof path, "/proc/self/fd/%d", file);
  Animation animation = {0};
  Picture picture = {0};
  Error error = {0};
  if (animation_open(&animation, path, &error))
    while (animation_take(&animation, &picture, &error))
      REQUIRE(2 * layout_bytes(&picture.layout) == animation.reserved);
  REQUIRE(error.message[0]);
  picture_free(&picture);
  animation_close(&animation);
  close(file);
}
