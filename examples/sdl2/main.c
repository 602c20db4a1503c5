// The bat in SDL2. In this folder:
//   atlasrun atlas.lua && cc main.c -o out/bat $(pkg-config --cflags --libs SDL2_image) -lm && out/bat
#include <SDL_image.h>

#include "out/bat.h"

static void draw(SDL_Renderer *renderer, SDL_Texture **pages, const AtlasrunFrame *frame,
                 AtlasrunPlace place) {
  static const int triangles[] = {0, 1, 2, 0, 2, 3};
  const SDL_Color white = {255, 255, 255, 255};
  for (int index = 0; index < frame->draw_count; index++) {
    AtlasrunQuad quad = atlasrun_quad(atlas_bat(), frame, index, place);
    // Triangles keep a turned frame free of pinholes. SDL's software renderer needs them for a transposed
    // piece.
    int whole = !quad.transposed && fabsf(place.across_y) <= 0;
    for (int part = 0; part < (whole ? 1 : frame->draws[index].triangle_count); part++) {
      if (!whole) atlasrun_triangle(atlas_bat(), frame, index, part, place, quad.corners);
      SDL_RenderGeometryRaw(renderer, pages[quad.page], &quad.corners[0].x, sizeof(AtlasrunCorner), &white, 0,
                            &quad.corners[0].u, sizeof(AtlasrunCorner), 4, triangles, whole ? 6 : 3,
                            sizeof(int));
    }
  }
}

static int failure(void) {
  SDL_Log("%s", SDL_GetError());
  return 1;
}

int main(void) {
  const AtlasrunAtlas *atlas = atlas_bat();
  SDL_Window *window;
  SDL_Renderer *renderer;
  SDL_SetHint(SDL_HINT_RENDER_SCALE_QUALITY, "linear");
  if (SDL_Init(SDL_INIT_VIDEO) || SDL_CreateWindowAndRenderer(800, 600, 0, &window, &renderer))
    return failure();

  SDL_Texture **pages = SDL_calloc(atlas->page_count, sizeof(SDL_Texture *));
  for (int index = 0; pages && index < atlas->page_count; index++) {
    char path[256];
    SDL_snprintf(path, sizeof path, "out/%s", atlas->pages[index].image);
    pages[index] = IMG_LoadTexture(renderer, path);
    if (!pages[index]) return failure();
  }

  const AtlasrunClip *flap = atlasrun_clip(atlas, "flap");
  SDL_Log("Playing %s. Close the window to stop.", flap->name);
  while (pages && !SDL_QuitRequested()) {
    SDL_SetRenderDrawColor(renderer, 40, 50, 80, 255);
    SDL_RenderClear(renderer);
    draw(renderer, pages, atlasrun_frame_at(flap, SDL_GetTicks() / 1000.0),
         atlasrun_place(400, 300, 0, 1, 1));
    SDL_RenderPresent(renderer);
    SDL_Delay(10);
  }
  SDL_free(pages);
  SDL_Quit();
  return 0;
}
