// What a decoder sends: the lines of its log, its packet list, and raw pictures of any layout, which are
// converted. The input is a Header, and then the bytes that go down all three pipes.
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "fuzz.h"
#include "video/decoder.h"

typedef struct {
  uint8_t width, height, model, depth, flags, sites, ahead, crop[4];
} Header;

enum { MOST_BYTES = 1 << 15, MOST_PICTURES = 8 }; // a pipe holds that much with no one reading

static int pipe_of(const uint8_t *data, size_t size) {
  int ends[2];
  REQUIRE(pipe2(ends, O_NONBLOCK) == 0 && write(ends[1], data, size) == (ssize_t)size);
  close(ends[1]);
  return ends[0];
}

static void convert(const Picture *picture, const Header *header) {
  int width = picture->layout.width, height = picture->layout.height;
  int x = header->crop[0] % width, y = header->crop[1] % height;
  Conversion conversion = {
      .red = 0.2126,
      .blue = 0.0722,
      .full_range = header->flags & 4,
      .site_x = header->sites % 3 - 1,
      .site_y = header->sites / 3 % 3 - 1,
      .crop = {x, y, width - x - header->crop[2] % (width - x), height - y - header->crop[3] % (height - y)}};
  double site = 0;
  if (picture_measure_site(picture, header->flags & 8, &site)) REQUIRE(site > -1e9 && site < 1e9);
  Image image = {0}, *images = &image;
  Error error;
  REQUIRE(pictures_convert(&picture, 1, &conversion, &images, &error));
  image_free(&image);
}

static void check_pictures(Decoder *decoder, const Header *header, const uint8_t *data, size_t size) {
  Layout layout = {1 + header->width,     1 + header->height, (Model)(header->model % 4),
                   8 + header->depth % 9, header->flags & 1,  header->flags & 2};
  size_t bytes = layout_bytes(&layout);
  Picture picture = {0};
  Error error;
  REQUIRE(decoder_expect(decoder, &layout, 1 + header->ahead % 4, &error));
  bool got = true;
  for (size_t i = 0; got && i < MOST_PICTURES; i++) {
    REQUIRE(decoder_take(decoder, &picture, &got, &error) && got == (i < size / bytes));
    if (!got) break;
    REQUIRE(memcmp(picture.data, data + i * bytes, bytes) == 0);
    convert(&picture, header);
  }
  picture_free(&picture);
}

static void check_lines(Decoder *decoder, const uint8_t *data, size_t size) {
  for (size_t at = 0, length = 0;; at += length + 1) {
    const char *line = NULL;
    Error error;
    REQUIRE(decoder_line(decoder, &line, &length, &error) && (line != NULL) == (at < size));
    if (!line) return;
    REQUIRE(length <= size - at && memcmp(line, data + at, length) == 0 && !memchr(line, '\n', length));
    REQUIRE(at + length == size || data[at + length] == '\n');
  }
}

static void fuzz(const uint8_t *data, size_t size) {
  Header header;
  if (size < sizeof header || size > MOST_BYTES) return;
  memcpy(&header, data, sizeof header);
  data += sizeof header;
  size -= sizeof header;
  Decoder decoder = {.process.pipes = {-1, pipe_of(data, size), pipe_of(data, size), pipe_of(data, size)}};
  check_pictures(&decoder, &header, data, size);
  check_lines(&decoder, data, size);
  int status = 0;
  Error error;
  REQUIRE(decoder_finish(&decoder, &status, &error) && decoder.packets.size == size);
  decoder_close(&decoder);
}
