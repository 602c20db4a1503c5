#include "codec/foreign.h"

#include <string.h>

#define START(text) text, sizeof(text) - 1

// A signature that text could start with is left out, and so is an ending that other files share.
static const Foreign foreign[] = {
    {"Apple's CgBI variant of PNG", "", START("\x89PNG________CgBI")},
    {"GIF", " gif ", START("GIF8_a"), true},
    {"AVIF", " avif avifs ", START("____ftypavi"), true},
    {"HEIC", " heic heics ", START("____ftyphe")},
    {"HEIF", " heif heifs hif ", START("____ftypm_f1")},
    {"JPEG XL", " jxl ", START("\0\0\0\x0cJXL ")},
    {"JPEG XL", "", START("\xff\x0a")},
    {"JPEG 2000", " jp2 j2k jpf jpx ", START("\0\0\0\x0cjP  ")},
    {"JPEG XR", " jxr wdp ", START("II\xbc\x01")},
    {"TIFF", " tif tiff ", START("II*\0")},
    {"TIFF", "", START("MM\0*")},
    {"BMP", " bmp dib ", START("BM____\0\0\0\0")},
    {"TGA", " tga "},
    {"PCX", " pcx "},
    {"ICO", " ico "},
    {"ICNS", " icns "},
    {"IFF", " lbm ilbm ", START("FORM____ILBM")},
    {"QOI", " qoi ", START("qoif\0")},
    {"PPM", " ppm pnm ", START("P6\n")},
    {"PGM", " pgm ", START("P5\n")},
    {"PBM", " pbm "},
    {"PAM", " pam ", START("P7\nWIDTH")},
    {"XPM", " xpm ", START("/* XPM */")},
    {"SGI", " sgi "},
    {"DPX", " dpx ", START("SDPX\0")},
    {"OpenEXR", " exr ", START("v/1\x01")},
    {"Radiance HDR", "", START("#?RADIANCE")},
    {"camera raw", " dng cr2 cr3 nef arw "},
    {"DDS", " dds ", START("DDS |\0")},
    {"KTX", " ktx ktx2 ", START("\xabKTX ")},
    {"ASTC", " astc ", START("\x13\xab\xa1\x5c")},
    {"PVR", " pvr ", START("PVR\x03")},
    {"Basis", " basis "},
    {"SVG", " svg svgz "},
    {"PSD", " psd psb ", START("8BPS\0")},
    {"XCF", " xcf ", START("gimp xcf ")},
    {"Aseprite", " aseprite ", START("____\xe0\xa5_______\0"), false, "aseprite"},
    {"Krita", " kra "},
    {"OpenRaster", " ora "},
    {"Paint.NET", " pdn ", START("PDN3")},
    {"Clip Studio", "", START("CSFCHUNK")},
    {"Procreate", " procreate "},
    {"Affinity", " afphoto afdesign "},
};

enum { COUNT = sizeof foreign / sizeof *foreign, LONGEST_ENDING = 12 };

static bool starts_as(const Foreign *kind, const uint8_t *data, size_t size) {
  if (!kind->start || size < kind->start_size) return false;
  for (size_t i = 0; i < kind->start_size; i++)
    if (kind->start[i] != '_' && (uint8_t)kind->start[i] != data[i]) return false;
  return true;
}

const Foreign *foreign_find(const uint8_t *data, size_t size, const char *name) {
  for (int i = 0; i < COUNT; i++)
    if (starts_as(&foreign[i], data, size)) return &foreign[i];
  const char *dot = name ? strrchr(name, '.') : NULL;
  size_t length = dot ? strlen(dot) : 0;
  if (!dot || length > LONGEST_ENDING || strchr(dot, ' ')) return NULL;
  char word[LONGEST_ENDING + 2] = " ";
  for (size_t i = 1; i < length; i++) word[i] = (char)(dot[i] >= 'A' && dot[i] <= 'Z' ? dot[i] + 32 : dot[i]);
  word[length] = ' ';
  for (int i = 0; i < COUNT; i++)
    if (strstr(foreign[i].endings, word)) return &foreign[i];
  return NULL;
}
