// Pages whose sides are powers of two. The last may become two or three smaller ones.
#include "stages/pack/search.h"

enum { EXTRA_PAGES = 2 };

// A further file and texture must save something worth having: a 64th of a page's ink.
static int64_t page_cost(Rules rules, int64_t area) {
  int64_t full = (int64_t)rules.max_size * rules.max_size;
  return rules.split ? (area < full ? area : full) / 64 : full;
}

static Size final_size(Size extent) {
  return (Size){power_above(extent.width), power_above(extent.height)};
}

static Size squarest(int64_t area) {
  int width = 1;
  while (4 * (int64_t)width * width <= area) width *= 2;
  return (Size){width, (int)(area / width)};
}

// The largest page within the budget: any smaller is found from there, as a later pass must beat this one.
static Size next_page(const Offer *offer) {
  int most = offer->rules.max_size;
  int pages_left =
      (offer->rules.split ? offer->first_pages + EXTRA_PAGES : offer->best_pages) - offer->pages_before;
  int64_t budget = offer->budget - offer->page_cost, area = (int64_t)most * most;
  if (pages_left < 1 || budget < offer->sky->left_area) return (Size){0};
  if (!offer->rules.split) budget -= (pages_left - 1) * offer->page_cost;
  while (area > 1 && size_cost(squarest(area)) > budget) area /= 2;
  if (area > 1 && pages_left > 1 && 2 * area > offer->sky->left_area && !random_below(offer->random, 4))
    area /= 2;

  // Long pieces need long pages. Each doubling of the skew is half as likely as the one before.
  Size size = squarest(area);
  while (size.width > 1 && size.height < most && random_below(offer->random, 2))
    size = (Size){size.width / 2, size.height * 2};
  return random_below(offer->random, 3) ? size : (Size){size.height, size.width};
}

static int open_height(const Offer *offer, Size page) {
  (void)offer;
  return page.height;
}

bool lay_power_pages(Slots slots, Rules rules, Layout *layout, Error *error) {
  static const Strategy powers = {page_cost, final_size, next_page, open_height};
  return search_layout(slots, rules, &powers, layout, error);
}
