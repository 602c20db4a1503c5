// GIF and animated WebP.
#include <sys/mman.h>
#include <unistd.h>

#include "fuzz.h"
#include "video/alpha.h"
#include "video/gif.h"
#include "video/webp.h"

static void use(Image *image, int width, int height) {
  REQUIRE(image->width == width && image->height == height);
  AlphaSigns signs = alpha_signs(image);
  REQUIRE(signs.too_bright <= (int64_t)image_area(image));
  image_free(image);
}

static void read_webp(const char *path) {
  Webp webp = {0};
  Image image = {0};
  Error error = {0};
  if (webp_open(&webp, path, &error))
    while (webp_take(&webp, &image, &error)) use(&image, webp.width, webp.height);
  REQUIRE(error.message[0]);
  image_free(&image);
  webp_close(&webp);
}

static void read_gif(const char *path) {
  Gif gif = {0};
  Image image = {0};
  Error error = {0};
  if (gif_open(&gif, path, &error))
    for (size_t taken = 1; gif_take(&gif, &image, &error); taken++) {
      REQUIRE(taken <= gif.count);
      use(&image, gif.width, gif.height);
    }
  REQUIRE(error.message[0]);
  image_free(&image);
  gif_close(&gif);
}

static void fuzz(const uint8_t *data, size_t size) {
  int file = memfd_create("animation", 0);
  REQUIRE(file >= 0 && write(file, data, size) == (ssize_t)size);
  char path[32];
  (void)snprintf(path, sizeof path, "/proc/self/fd/%d", file);
  read_webp(path);
  read_gif(path);
  close(file);
}
