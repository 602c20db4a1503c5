#include "stages/pack/grid.h"

#include <stdlib.h>

static int divide_up(int a, int b) {
  return (a + b - 1) / b;
}

// A strip if the frames fit one. Otherwise the fewest pages, then the fewest spare cells, then the squarest.
static int choose_columns(int count, Size cell, Size most) {
  if (count <= most.width) return count;
  int best = most.width;
  int64_t best_cost = INT64_MAX;
  for (int columns = most.width; columns >= 1; columns--) {
    int rows = divide_up(count, columns);
    if (divide_up(rows, most.height) > divide_up(count, most.width * most.height)) break;
    int skew = abs(columns * cell.width - min_int(rows, most.height) * cell.height);
    int64_t cost = (int64_t)(rows * columns - count) << 32 | skew;
    if (cost >= best_cost) continue;
    best = columns;
    best_cost = cost;
  }
  return best;
}

// The largest cell of the group, with its border.
static bool measure_cell(const Job *job, const Group *group, int max_size, Size *cell, Error *error) {
  *cell = (Size){1, 1};
  for (int i = 0; i < group->frame_count; i++) {
    const Frame *frame = &job->frames[group->frames[i]];
    Rect room = rect_grown(image_rect(&frame->image), job->border);
    room = rect_on_grid((Rect){0, 0, room.width, room.height}, rooms_grid(job));
    if (max_int(room.width, room.height) > max_size)
      return fail(error,
                  "frame \"%s\" needs a grid cell of %dx%d with its border, over the limit of %d a side; "
                  "raise max_size, or scale the frames down",
                  frame->name, room.width, room.height, max_size);
    *cell = (Size){max_int(cell->width, room.width), max_int(cell->height, room.height)};
  }
  return true;
}

bool lay_grid_pages(const Job *job, Group *group, int columns, int max_size, Error *error) {
  Size cell;
  if (!measure_cell(job, group, max_size, &cell, error)) return false;
  Size most = {max_size / cell.width, max_size / cell.height};
  if (columns > most.width)
    return fail(error,
                "%d columns of %d pixels, borders included, make a page %lld wide, over the limit of %d; "
                "raise max_size, or ask for at most %d columns",
                columns, cell.width, (long long)columns * cell.width, max_size, most.width);
  if (columns < 1) columns = choose_columns(group->frame_count, cell, most);

  Slot *next = group->slots.at;
  for (int first = 0; first < group->frame_count; first += columns * most.height) {
    int cells = min_int(columns * most.height, group->frame_count - first);
    Slots placed = {next, 0};
    for (int i = 0; i < cells; i++) {
      const Frame *frame = &job->frames[group->frames[first + i]];
      if (!frame->draw_count) continue;
      next->x = i % columns * cell.width + frame->draws[0].x;
      next->y = i / columns * cell.height + frame->draws[0].y;
      next++;
      placed.count++;
    }
    Size size = {columns * cell.width, divide_up(cells, columns) * cell.height};
    if (!layout_add_page(&group->layout, placed, size, error)) return false;
  }
  return true;
}
