// Pages of any size: as few as will do, and then as few pixels.
#include <math.h>
#include <stdlib.h>

#include "stages/pack/search.h"

// More than any number of pixels that another page could save.
static int64_t page_cost(Rules rules, int64_t area) {
  (void)area;
  return (int64_t)rules.max_size * rules.max_size;
}

static Size final_size(Size extent) {
  return extent;
}

static bool is_last(const Offer *offer) {
  return offer->pages_before + 1 >= offer->best_pages;
}

static int affordable_height(const Offer *offer, int width) {
  int64_t budget = offer->budget - offer->page_cost;
  if (budget < width) return 0;
  int height = budget / width < offer->rules.max_size ? (int)(budget / width) : offer->rules.max_size;
  while (height && size_cost((Size){width, height}) > budget) height--;
  return height;
}

// A length near `wanted` that some waiting shapes add up to: with few sizes, no other is of use.
static int sum_of_sides(const Offer *offer, const int16_t *sides, int wanted) {
  int sum = 0;
  for (int misses = 0; misses < 3;) {
    int side = sides[random_below(offer->random, offer->sky->waiting_count)];
    if (!sum || (sum + side / 2 <= wanted && sum + side <= offer->rules.max_size))
      sum += side;
    else
      misses++;
  }
  return sum;
}

static int narrowest_page(const Offer *offer) {
  const Skyline *sky = offer->sky;
  int least = (int)((sky->left_area + offer->rules.max_size - 1) / offer->rules.max_size);
  for (int i = 0; i < sky->waiting_count; i++)
    if (sky->left[sky->shapes[sky->waiting[i]].kind])
      least = max_int(least, offer->rules.rotate ? min_int(sky->widths[i], sky->heights[i]) : sky->widths[i]);
  return least;
}

// Narrow pages have less of the ragged top, so they are tried more, and so are those like the best.
static Size last_page(const Offer *offer) {
  int most = offer->rules.max_size, least = narrowest_page(offer);
  if (least > most || offer->budget - offer->page_cost < offer->sky->left_area) return (Size){0};
  int square = (int)sqrt((double)offer->sky->left_area), wanted = offer->best_last.width;
  int spread = max_int(square + square / 4, 2 * least) - least + 1;
  if (random_below(offer->random, 2))
    wanted += random_below(offer->random, wanted / 8 + 1) - wanted / 16;
  else
    wanted = least + random_below(offer->random, random_below(offer->random, spread) + 1);
  int width = clamp_int(sum_of_sides(offer, offer->sky->widths, wanted), least, most);
  return (Size){width, affordable_height(offer, width)};
}

// The last two pages share what is left: large pieces may cover two middling pages better than a full one.
static Size shared_page(const Offer *offer) {
  int most = offer->rules.max_size;
  int64_t overflow = offer->sky->left_area - (int64_t)most * most;
  int least = clamp_int((int)(overflow / most), most / 3 + 1, most);
  int width = sum_of_sides(offer, offer->sky->widths, least + random_below(offer->random, most - least + 1));
  least = clamp_int((int)(overflow / width), most / 2 + 1, most);
  return (Size){width, sum_of_sides(offer, offer->sky->heights,
                                    least + random_below(offer->random, 2 * (most - least) + 1))};
}

static Size next_page(const Offer *offer) {
  int most = offer->rules.max_size;
  if (!is_last(offer)) {
    bool shares = offer->pages_before + 2 == offer->best_pages && random_below(offer->random, 2);
    return shares ? shared_page(offer) : (Size){most, most};
  }
  // If the pages so far have the room for what is left, try now and then to do without another.
  int64_t spare = 0;
  if (offer->pages_before) {
    const Sheet *before = skyline_sheet(offer->sky);
    spare = before->size.width == most && before->size.height == most ? (int64_t)most * most / 16 : 0;
  }
  if (offer->pages_before >= offer->best_pages ||
      (offer->sky->left_area < spare && random_below(offer->random, 2)))
    return (Size){0};
  return last_page(offer);
}

static int open_height(const Offer *offer, Size page) {
  return is_last(offer) ? affordable_height(offer, page.width) : page.height;
}

static const Strategy tight = {page_cost, final_size, next_page, open_height};

// Packs the slots of two pages, or of one, afresh, and takes the result if it is better. A page that is
// no longer needed gets the size 0x0.
static bool repack(Slots slots, Rules rules, Layout *layout, const int pages[2], Slot *scratch,
                   Error *error) {
  int page_count = pages[0] == pages[1] ? 1 : 2;
  Slots some = {scratch, 0};
  int64_t cost = 0, area = 0;
  for (int i = 0; i < slots.count; i++) {
    if (slots.at[i].page != pages[0] && slots.at[i].page != pages[1]) continue;
    some.at[some.count++] = (Slot){i, slots.at[i].width, slots.at[i].height};
    area += slot_area(&slots.at[i]);
  }
  for (int p = 0; p < page_count; p++) {
    if (!layout->pages[pages[p]].width) return true;
    cost += size_cost(layout->pages[pages[p]]);
  }
  if (some.count < 2 || cost - area <= area / 200) return true;

  Layout fresh = {0};
  bool done = search_layout(some, rules, &tight, &fresh, error);
  for (int p = 0; p < fresh.count; p++) cost -= size_cost(fresh.pages[p]);
  if (done && (fresh.count < page_count || (fresh.count == page_count && cost > 0))) {
    for (int p = 0; p < page_count; p++)
      layout->pages[pages[p]] = p < fresh.count ? fresh.pages[p] : (Size){0};
    for (const Slot *slot = some.at; slot < some.at + some.count; slot++) {
      Slot *old = &slots.at[slot->piece];
      *old = (Slot){old->piece, old->width, old->height, pages[slot->page], slot->x, slot->y, slot->turned};
    }
  }
  free(fresh.pages);
  return done;
}

static void drop_empty_pages(Slots slots, Layout *layout) {
  for (int p = layout->count - 1; p >= 0; p--) {
    if (layout->pages[p].width) continue;
    layout->pages[p] = layout->pages[--layout->count];
    for (int i = 0; i < slots.count; i++)
      if (slots.at[i].page == layout->count) slots.at[i].page = p;
  }
}

// The search as a whole leaves its earlier pages as they fell. Here each is paired with the next and with
// the last, and then shrunk alone.
static bool polish(Slots slots, Rules rules, Layout *layout, Error *error) {
  enum { LEAST_WORK = 500 };
  Slot *scratch = memory_array((size_t)slots.count, sizeof *scratch, error);
  int last = layout->count - 1, first = (int)fmax(0, layout->count - (double)rules.work / (3 * LEAST_WORK));
  rules.work /= 3 * max_int(layout->count - first, 1);
  bool done = scratch != NULL;
  for (int p = first; done && p + 1 < last; p++)
    done = repack(slots, rules, layout, (int[]){p, p + 1}, scratch, error) &&
           repack(slots, rules, layout, (int[]){p, last}, scratch, error);
  for (int p = first; done && p <= last; p++)
    done = repack(slots, rules, layout, (int[]){p, p}, scratch, error);
  drop_empty_pages(slots, layout);
  free(scratch);
  return done;
}

bool lay_tight_pages(Slots slots, Rules rules, Layout *layout, Error *error) {
  return search_layout(slots, rules, &tight, layout, error) &&
         (layout->count == 1 || polish(slots, rules, layout, error));
}
