// The program of c.test.mjs, in C99 and C++. scene.h has its atlases and what to do with them, and the
// manual's code.
#include <SDL_image.h>
#include <stdio.h>

typedef struct {
  const char *folder, *name;
  int atlas;
  float x, y, turn, scale;
} Place;

#include "scene.h"

static SDL_Texture **load(SDL_Renderer *renderer, const char *folder, const AtlasrunAtlas *atlas) {
  static SDL_Texture *pages[32];
  for (int index = 0; index < atlas->page_count; index++) {
    char path[1024];
    SDL_snprintf(path, sizeof path, "%s/%s", folder, atlas->pages[index].image);
    pages[index] = IMG_LoadTexture(renderer, path);
  }
  return pages;
}

// c_game FILE GROUND draws the places. A third word has the manual's code play a clip instead.
int main(int count, char **words) {
  static unsigned char pixels[4 * WIDTH * HEIGHT];
  SDL_Window *window;
  SDL_Renderer *renderer;
  SDL_RendererInfo info;
  Uint8 ground[3];
  SDL_SetHint(SDL_HINT_RENDER_SCALE_QUALITY, "linear");
  if (SDL_CreateWindowAndRenderer(WIDTH, HEIGHT, 0, &window, &renderer)) return 1;
  SDL_GetRendererInfo(renderer, &info);
  puts(info.name);
  sscanf(words[2], "%hhu,%hhu,%hhu", ground, ground + 1, ground + 2);
  SDL_SetRenderDrawColor(renderer, ground[0], ground[1], ground[2], 255);
  SDL_RenderClear(renderer);
  if (count > 3) play(renderer, load(renderer, "out", atlas_hero()), 0, 0.6);
  for (const Place *place = places; count == 3 && place->name; place++) {
    const AtlasrunAtlas *atlas = atlases[place->atlas]();
    draw(renderer, load(renderer, place->folder, atlas), atlas, atlasrun_frame(atlas, place->name),
         atlasrun_place(place->x, place->y, place->turn, place->scale, place->scale));
  }
  SDL_RenderReadPixels(renderer, NULL, SDL_PIXELFORMAT_RGBA32, pixels, 4 * WIDTH);
  FILE *file = fopen(words[1], "wb");
  return !file || fwrite(pixels, sizeof pixels, 1, file) != 1 || fclose(file);
}
