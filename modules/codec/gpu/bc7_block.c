#include "codec/gpu/bc7_block.h"

#include <string.h>

enum { SIDE = 4, PIXELS = SIDE * SIDE, MODES = 8, MOST_ENDS = 6 };

// The number of subsets, and then the bits of each field.
typedef struct {
  int subsets, partition, rotation, selector, color, alpha;
  int low_per_end, low_per_subset; // one more bit below every channel
  int index, second_index;
} Mode;

static const Mode modes[MODES] = {{3, 4, 0, 0, 4, 0, 1, 0, 3, 0}, {2, 6, 0, 0, 6, 0, 0, 1, 3, 0},
                                  {3, 6, 0, 0, 5, 0, 0, 0, 2, 0}, {2, 6, 0, 0, 7, 0, 1, 0, 2, 0},
                                  {1, 0, 2, 1, 5, 6, 0, 0, 2, 3}, {1, 0, 2, 0, 7, 8, 0, 0, 2, 2},
                                  {1, 0, 0, 0, 7, 7, 1, 0, 4, 0}, {2, 6, 0, 0, 5, 5, 1, 0, 2, 0}};

// For two and three subsets: each pixel's subset in two bits, and the pixels whose index lacks its top bit.
static const uint32_t partitions[2][64] = {
    {0x50505050, 0x40404040, 0x54545454, 0x54505040, 0x50404000, 0x55545450, 0x55545040, 0x54504000,
     0x50400000, 0x55555450, 0x55544000, 0x54400000, 0x55555440, 0x55550000, 0x55555500, 0x55000000,
     0x55150100, 0x00004054, 0x15010000, 0x00405054, 0x00004050, 0x15050100, 0x05010000, 0x40505054,
     0x00404050, 0x05010100, 0x14141414, 0x05141450, 0x01155440, 0x00555500, 0x15014054, 0x05414150,
     0x44444444, 0x55005500, 0x11441144, 0x05055050, 0x05500550, 0x11114444, 0x41144114, 0x44111144,
     0x15055054, 0x01055040, 0x05041050, 0x05455150, 0x14414114, 0x50050550, 0x41411414, 0x00141400,
     0x00041504, 0x00105410, 0x10541000, 0x04150400, 0x50410514, 0x41051450, 0x05415014, 0x14054150,
     0x41050514, 0x41505014, 0x40011554, 0x54150140, 0x50505500, 0x00555050, 0x15151010, 0x54540404},
    {0xaa685050, 0x6a5a5040, 0x5a5a4200, 0x5450a0a8, 0xa5a50000, 0xa0a05050, 0x5555a0a0, 0x5a5a5050,
     0xaa550000, 0xaa555500, 0xaaaa5500, 0x90909090, 0x94949494, 0xa4a4a4a4, 0xa9a59450, 0x2a0a4250,
     0xa5945040, 0x0a425054, 0xa5a5a500, 0x55a0a0a0, 0xa8a85454, 0x6a6a4040, 0xa4a45000, 0x1a1a0500,
     0x0050a4a4, 0xaaa59090, 0x14696914, 0x69691400, 0xa08585a0, 0xaa821414, 0x50a4a450, 0x6a5a0200,
     0xa9a58000, 0x5090a0a8, 0xa8a09050, 0x24242424, 0x00aa5500, 0x24924924, 0x24499224, 0x50a50a50,
     0x500aa550, 0xaaaa4444, 0x66660000, 0xa5a0a5a0, 0x50a050a0, 0x69286928, 0x44aaaa44, 0x66666600,
     0xaa444444, 0x54a854a8, 0x95809580, 0x96969600, 0xa85454a8, 0x80959580, 0xaa141414, 0x96960000,
     0xaaaa1414, 0xa05050a0, 0xa0a5a5a0, 0x96000000, 0x40804080, 0xa9a8a9a8, 0xaaaaaa44, 0x2a4a5254}};
static const uint16_t anchors[2][64] = {
    {0x8001, 0x8001, 0x8001, 0x8001, 0x8001, 0x8001, 0x8001, 0x8001, 0x8001, 0x8001, 0x8001, 0x8001, 0x8001,
     0x8001, 0x8001, 0x8001, 0x8001, 0x0005, 0x0101, 0x0005, 0x0005, 0x0101, 0x0101, 0x8001, 0x0005, 0x0101,
     0x0005, 0x0005, 0x0101, 0x0101, 0x0005, 0x0005, 0x8001, 0x8001, 0x0041, 0x0101, 0x0005, 0x0101, 0x8001,
     0x8001, 0x0005, 0x0101, 0x0005, 0x0005, 0x0005, 0x8001, 0x8001, 0x0041, 0x0041, 0x0005, 0x0041, 0x0101,
     0x8001, 0x8001, 0x0005, 0x0005, 0x8001, 0x8001, 0x8001, 0x8001, 0x8001, 0x0005, 0x0005, 0x8001},
    {0x8009, 0x0109, 0x8101, 0x8009, 0x8101, 0x8009, 0x8009, 0x8101, 0x8101, 0x8101, 0x8041, 0x8041, 0x8041,
     0x8021, 0x8009, 0x0109, 0x8009, 0x0109, 0x8101, 0x8009, 0x8009, 0x0109, 0x8041, 0x0501, 0x0029, 0x8101,
     0x0141, 0x0441, 0x8101, 0x8021, 0x8401, 0x8101, 0x8101, 0x8009, 0x8009, 0x0421, 0x0441, 0x0501, 0x0301,
     0x8401, 0x8041, 0x8009, 0x8101, 0x8021, 0x8009, 0x8041, 0x8041, 0x8101, 0x8009, 0x8009, 0x8021, 0x8021,
     0x8021, 0x8101, 0x8021, 0x8401, 0x8021, 0x8401, 0x8101, 0xa001, 0x8009, 0x9001, 0x8009, 0x0109}};

typedef struct {
  const uint8_t *bytes;
  int at;
} Bits;

static int take(Bits *bits, int count) {
  int value = 0;
  for (int i = 0; i < count; i++, bits->at++) value |= (bits->bytes[bits->at / 8] >> bits->at % 8 & 1) << i;
  return value;
}

static void take_ends(Bits *bits, const Mode *mode, int ends[MOST_ENDS][4]) {
  int count = 2 * mode->subsets, low_bits = mode->low_per_end + mode->low_per_subset, low = 0;
  for (int c = 0; c < 4; c++)
    for (int end = 0; end < count; end++) ends[end][c] = take(bits, c < 3 ? mode->color : mode->alpha);
  for (int end = 0; end < count; end++) {
    if (mode->low_per_end || end % 2 == 0) low = take(bits, low_bits);
    for (int c = 0; c < 4; c++) {
      int width = (c < 3 ? mode->color : mode->alpha) + low_bits;
      int value = (ends[end][c] << low_bits | low) << (8 - width);
      ends[end][c] = c < 3 || mode->alpha ? value | value >> width : 255;
    }
  }
}

// Out of 64.
static void take_weights(Bits *bits, int width, int short_ones, int weights[PIXELS]) {
  int most = max_int((1 << width) - 1, 1);
  for (int i = 0; i < PIXELS; i++)
    weights[i] = (64 * take(bits, width - (short_ones >> i & 1)) + most / 2) / most;
}

static void decode_block(const uint8_t *block, Pixel pixels[PIXELS]) {
  Bits bits = {block};
  const Mode *mode = modes;
  while (mode < modes + MODES && !take(&bits, 1)) mode++;
  memset(pixels, 0, PIXELS * sizeof(Pixel));
  if (mode == modes + MODES) return;
  int partition = take(&bits, mode->partition), rotation = take(&bits, mode->rotation);
  int selector = take(&bits, mode->selector), ends[MOST_ENDS][4] = {0}, weights[2][PIXELS];
  take_ends(&bits, mode, ends);
  uint32_t subsets = mode->subsets > 1 ? partitions[mode->subsets - 2][partition] : 0;
  take_weights(&bits, mode->index, mode->subsets > 1 ? anchors[mode->subsets - 2][partition] : 1, weights[0]);
  if (mode->second_index) take_weights(&bits, mode->second_index, 1, weights[1]);
  for (int i = 0; i < PIXELS; i++, subsets >>= 2) {
    size_t first = 2 * (size_t)(subsets & 3);
    for (int c = 0; c < 4; c++) {
      int weight = weights[mode->second_index ? (c == 3) ^ selector : 0][i];
      int value = ((64 - weight) * ends[first][c] + weight * ends[first + 1][c] + 32) >> 6;
      int channel = c == rotation - 1 ? 3 : c == 3 && rotation ? rotation - 1 : c;
      pixels[i] |= (Pixel)value << (8 * channel);
    }
  }
}

void bc7_decode_levels(const uint8_t *blocks, Shape shape, Levels *levels) {
  for (Image *image = levels->at; image < levels->at + shape.levels; image++) {
    for (int y = 0; y < image->height; y += SIDE) {
      for (int x = 0; x < image->width; x += SIDE, blocks += BLOCK_BYTES) {
        Pixel pixels[PIXELS];
        decode_block(blocks, pixels);
        for (int i = 0; i < PIXELS; i++)
          if (x + i % SIDE < image->width && y + i / SIDE < image->height)
            image_row(image, y + i / SIDE)[x + i % SIDE] = pixels[i];
      }
    }
  }
}
