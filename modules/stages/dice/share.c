// Cuts out what regions have in common. The offer that saves the most pixels for each draw that it adds is
// taken first: its part becomes one region, and up to four round it remain of each member. All of those
// may be shared again, which finds groups within groups, and parts that move against each other.
#include <math.h>
#include <stdlib.h>

#include "core/heap.h"
#include "stages/dice/common.h"

// Without this bound, each of many regions that are alike would make the same poor offer to all the others.
enum { REFUSALS_MOST = 3 };

typedef struct {
  Match match;
  Rect around[9]; // the boxes round the ink in the three by three cells that the part divides it into
} Member;

// The first member is the region in whose cell the rectangles lie.
typedef struct {
  Member *members;
  int count;
  size_t capacity;
  Rect agreed; // equal in all members, and inside each with its border
  Rect part;   // the box round the ink whose surroundings lie in `agreed`
  int corners; // a bit for each corner cell: whether it joins the cell beside it, or that above or below
  double saving;
  int64_t draws;
} Offer;

typedef struct {
  double worth; // pixels a draw, as last seen
  int offer;    // the last that it joined
  int refusals; // of offers that it joined
} Standing;

typedef struct {
  Regions *regions;
  Anchors anchors;
  Comparison *comparison;
  Heap heap;
  Standing *standings; // one a region
  size_t standing_capacity;
  Offer offer;
  int offers;
  int64_t draws, spare;
  double toll, price;
  double poorest; // the least worth of an offer that was taken
  int priced;     // the number of regions when the price was set
} Sharing;

static const Region *member_region(const Sharing *sharing, int member) {
  return &sharing->regions->items[sharing->offer.members[member].match.region];
}

static Rect inner_part(const Sharing *sharing, const Region *region, Rect agreed) {
  return mask_box(region->mask, rect_grown(agreed, -sharing->regions->job->border));
}

// A match's region with its border, in the first member's cell.
static Rect match_reach(const Sharing *sharing, Match match) {
  Rect rect = sharing->regions->items[match.region].rect;
  return rect_moved(rect_grown(rect, sharing->regions->job->border), -match.dx, -match.dy);
}

static bool match_agrees(const Sharing *sharing, Match match, Rect rect) {
  return frames_agree(sharing->regions->job, member_region(sharing, 0)->frame, rect,
                      sharing->regions->items[match.region].frame, match.dx, match.dy);
}

static bool add_member(Sharing *sharing, Match match, Error *error) {
  Offer *offer = &sharing->offer;
  if (!memory_grow(&offer->members, &offer->capacity, (size_t)offer->count + 1, sizeof(Member), error))
    return false;
  offer->members[offer->count++].match = match;
  sharing->standings[match.region].offer = sharing->offers;
  return true;
}

// Admits a match that agrees. One that is a little smaller than the part narrows it, down to `least` ink.
static bool invite(Sharing *sharing, Match match, int least, Error *error) {
  Offer *offer = &sharing->offer;
  if (match.region < 0 || sharing->standings[match.region].offer == sharing->offers) return true;
  Rect agreed = rect_intersection(offer->agreed, match_reach(sharing, match));
  if (rect_empty(agreed) || !match_agrees(sharing, match, agreed)) return true;
  if (!rect_contains(agreed, rect_grown(offer->part, sharing->regions->job->border))) {
    Rect part = inner_part(sharing, member_region(sharing, 0), agreed);
    if (rect_empty(part) || mask_ink(member_region(sharing, 0)->mask, part) < least) return true;
    offer->part = part;
  }
  offer->agreed = agreed;
  return add_member(sharing, match, error);
}

// A vote sees only the nearest matches. The rest are on the rings of the anchors that lie in the part.
static bool invite_rings(Sharing *sharing, int least, Error *error) {
  enum { RINGS = 3, PATIENCE = 32 };
  const Offer *offer = &sharing->offer;
  const Anchor *items = sharing->anchors.items;
  int own = sharing->anchors.firsts[offer->members[0].match.region];
  for (int rings = 0; own >= 0 && rings < RINGS; own = items[own].sibling) {
    if (!rect_contains(offer->agreed, rect_grown((Rect){items[own].x, items[own].y, 1, 1}, ANCHOR_SIDE / 2)))
      continue;
    rings++;
    int at = items[own].alike;
    for (int step = 0; at != own && step < PATIENCE + 8 * offer->count; step++, at = items[at].alike)
      if (!invite(sharing, (Match){items[at].region, items[at].x - items[own].x, items[at].y - items[own].y},
                  least, error))
        return false;
  }
  return true;
}

static bool all_agree(const Sharing *sharing, Rect rect) {
  for (int i = 0; i < sharing->offer.count; i++) {
    Match match = sharing->offer.members[i].match;
    if (!rect_contains(match_reach(sharing, match), rect) || (i && !match_agrees(sharing, match, rect)))
      return false;
  }
  return true;
}

static void grow_agreed(Sharing *sharing) {
  Rect *agreed = &sharing->offer.agreed;
  for (int open = 15, side = 0; open; side = (side + 1) % 4) {
    if (!(open >> side & 1)) continue;
    Rect line =
        side < 2 ? (Rect){agreed->x, side ? agreed->y + agreed->height : agreed->y - 1, agreed->width, 1}
                 : (Rect){side & 1 ? agreed->x + agreed->width : agreed->x - 1, agreed->y, 1, agreed->height};
    if (all_agree(sharing, line))
      *agreed = rect_union(*agreed, line);
    else
      open &= ~(1 << side);
  }
  sharing->offer.part = inner_part(sharing, member_region(sharing, 0), *agreed);
}

static void measure_around(Member *member, const Region *region, Rect part) {
  Rect rect = region->rect;
  part = rect_moved(part, member->match.dx, member->match.dy);
  const int xs[4] = {rect.x, part.x, part.x + part.width, rect.x + rect.width};
  const int ys[4] = {rect.y, part.y, part.y + part.height, rect.y + rect.height};
  for (int y = 0; y < 3; y++)
    for (int x = 0; x < 3; x++)
      member->around[3 * y + x] =
          x == 1 && y == 1
              ? part
              : mask_box(region->mask, (Rect){xs[x], ys[y], xs[x + 1] - xs[x], ys[y + 1] - ys[y]});
}

// What remains of a member above, below, left and right of the part. Any may be empty.
static void remains(const Member *member, int corners, Rect sides[4]) {
  static const int side_cells[4] = {1, 7, 3, 5}, corner_cells[4] = {0, 2, 6, 8};
  for (int i = 0; i < 4; i++) sides[i] = member->around[side_cells[i]];
  for (int i = 0; i < 4; i++) {
    Rect *side = &sides[corners >> i & 1 ? 2 + i % 2 : i / 2];
    *side = rect_union(*side, member->around[corner_cells[i]]);
  }
}

// One choice serves all members, so that what remains of them lines up for the next offer.
static void choose_corners(Sharing *sharing) {
  Offer *offer = &sharing->offer;
  offer->draws = INT64_MAX;
  for (int corners = 0; corners < 16; corners++) {
    int64_t draws = 0;
    for (int i = 0; i < offer->count; i++) {
      Rect sides[4];
      remains(&offer->members[i], corners, sides);
      for (int side = 0; side < 4; side++)
        draws += rect_empty(sides[side]) ? 0 : member_region(sharing, i)->uses;
    }
    if (draws >= offer->draws) continue;
    offer->corners = corners;
    offer->draws = draws;
  }
}

static void appraise(Sharing *sharing) {
  Offer *offer = &sharing->offer;
  const Mask *mask = member_region(sharing, 0)->mask;
  Rect part = offer->part;
  const Rect edges[4] = {{part.x, part.y, part.width, 1},
                         {part.x, part.y, 1, part.height},
                         {part.x + part.width - 1, part.y, 1, part.height},
                         {part.x, part.y + part.height - 1, part.width, 1}};
  int seams[4];
  for (int side = 0; side < 4; side++)
    seams[side] = 2 * sharing->regions->job->border * mask_ink(mask, edges[side]);
  offer->saving = (double)mask_ink(mask, part) * (offer->count - 1);
  for (int i = 0; i < offer->count; i++) {
    Member *member = &offer->members[i];
    measure_around(member, member_region(sharing, i), part);
    // The other members' copies of the part's own border go with the part.
    for (int side = 0; side < 4; side++)
      if (!rect_empty(member->around[2 * side + 1])) offer->saving -= i ? seams[side] / 2.0 : seams[side];
  }
  choose_corners(sharing);
}

// Leaves the best offer for a region, which has fewer than two members if there is none.
static bool make_offer(Sharing *sharing, int index, Error *error) {
  Offer *offer = &sharing->offer;
  const Region *region = &sharing->regions->items[index];
  const Match *matches = NULL;
  int count = anchors_vote(&sharing->anchors, index, &matches);
  offer->count = 0;
  sharing->offers++;
  if (!count) return true;
  Terms terms = {sharing->price, sharing->spare};
  offer->agreed = find_common(sharing->comparison, sharing->regions, index, matches, count, terms);
  offer->part = inner_part(sharing, region, offer->agreed);
  if (rect_empty(offer->part)) return true;
  int least = mask_ink(region->mask, offer->part) / 5 * 4;
  bool ok = add_member(sharing, (Match){index}, error);
  for (int i = 0; ok && i < count; i++) ok = invite(sharing, matches[i], least, error);
  if (!ok || !invite_rings(sharing, least, error)) return false;
  if (offer->count < 2) return true;
  grow_agreed(sharing);
  appraise(sharing);
  return true;
}

static bool queue_region(Sharing *sharing, int index, double worth, Error *error) {
  sharing->standings[index].worth = worth;
  return heap_push(&sharing->heap, worth, index, error);
}

// A region that has not been looked at stands as if all of it could be saved for one more draw.
static bool queue_new(Sharing *sharing, int first, Error *error) {
  const Regions *regions = sharing->regions;
  if (!memory_grow(&sharing->standings, &sharing->standing_capacity, (size_t)regions->count, sizeof(Standing),
                   error))
    return false;
  for (int i = first; i < regions->count; i++) {
    const Region *region = &regions->items[i];
    sharing->standings[i] = (Standing){0};
    if (region->uses && !queue_region(sharing, i, (double)region->ink / region->uses, error)) return false;
  }
  if (regions->count > sharing->priced + sharing->priced / 16) {
    // Well under the going price, since a cut that is made for sharing also helps to follow the outline.
    sharing->price = fmax(regions_price(regions, sharing->draws) / 3, sharing->toll);
    sharing->priced = regions->count;
  }
  return true;
}

static bool take_offer(Sharing *sharing, Error *error) {
  Regions *regions = sharing->regions;
  const Offer *offer = &sharing->offer;
  int common = regions->count;
  for (int i = 0; i < offer->count; i++) {
    int whole = offer->members[i].match.region, first = regions->count;
    if (!regions_add_part(regions, whole, offer->members[i].around[4], error)) return false;
    if (i) regions_merge(regions, common, first, 0);
    Rect sides[4];
    remains(&offer->members[i], offer->corners, sides);
    for (int side = 0; side < 4; side++)
      if (!rect_empty(sides[side]) && !regions_add_part(regions, whole, sides[side], error)) return false;
    regions->items[whole].uses = 0;
    if (!anchors_pass_on(&sharing->anchors, regions, whole, i ? first + 1 : first, error)) return false;
  }
  sharing->spare -= offer->draws;
  if (offer->draws) sharing->poorest = fmin(sharing->poorest, offer->saving / (double)offer->draws);
  return queue_new(sharing, common, error);
}

static bool consider(Sharing *sharing, int index, Error *error) {
  const Offer *offer = &sharing->offer;
  if (!make_offer(sharing, index, error)) return false;
  if (offer->count < 2) return true;
  double worth = offer->draws ? offer->saving / (double)offer->draws : INFINITY;
  if (worth <= sharing->price || offer->draws > sharing->spare) {
    for (int i = 0; i < offer->count; i++) sharing->standings[offer->members[i].match.region].refusals++;
    return true;
  }
  if (!sharing->heap.count || 2 * worth >= sharing->heap.entries[0].worth) return take_offer(sharing, error);
  // Its members would come to much the same offer, so they wait with it.
  for (int i = 0; i < offer->count; i++) {
    int member = offer->members[i].match.region;
    if ((!i || sharing->standings[member].worth > worth) && !queue_region(sharing, member, worth, error))
      return false;
  }
  return true;
}

bool regions_share(Regions *regions, int64_t draws, double *toll, Error *error) {
  Sharing sharing = {regions,        .comparison = comparison_new(error),
                     .draws = draws, .spare = draws,
                     .toll = *toll,  .poorest = INFINITY};
  for (int i = 0; i < regions->count; i++) sharing.spare -= regions->items[i].uses;
  int64_t spare = sharing.spare;
  bool ok =
      sharing.comparison && anchors_new(&sharing.anchors, regions, error) && queue_new(&sharing, 0, error);
  while (ok && sharing.heap.count && sharing.spare > 0) {
    Entry entry = heap_pop(&sharing.heap);
    if (entry.worth <= sharing.price) break;
    const Standing *standing = &sharing.standings[entry.index];
    if (regions->items[entry.index].uses && entry.worth == standing->worth &&
        standing->refusals < REFUSALS_MOST)
      ok = consider(&sharing, entry.index, error);
  }
  *toll = sharing.spare < spare / 2 && spare > 0 ? fmax(2.5 * sharing.price, sharing.poorest) : 0;
  anchors_free(&sharing.anchors);
  free(sharing.comparison);
  free(sharing.heap.entries);
  free(sharing.standings);
  free(sharing.offer.members);
  return ok;
}
