#include "cells/colors.h"

#include <math.h>
#include <stdlib.h>

#include "core/memory.h"

enum { BIN_BITS = 6, BINS = 1 << (3 * BIN_BITS), MOST_SEEDS = 512, MOST_COLORS = 255, ROUNDS = 3 };
// Distances in RGB, in levels. Two colours are one if they are nearer than the radius, which grows with the
// noise.
#define LEAST_RADIUS 5.0
#define MOST_RADIUS 20.0
#define RADIUS_A_NOISE 1.5
// A rare colour is a stray of another up to STRAY radii away. It is rare with one pixel in RARE, and with
// more the nearer it is.
#define STRAY 2.0
#define RARE 500.0

typedef struct {
  double mean[3], count;
  int order;
} Cluster;

typedef struct {
  Cluster items[MOST_SEEDS];
  int count;
} Clusters;

static Cluster cluster_of(Pixel pixel) {
  return (Cluster){{pixel_channel(pixel, 0), pixel_channel(pixel, 1), pixel_channel(pixel, 2)}, 1};
}

static size_t bin_of(Pixel pixel) {
  size_t bin = 0;
  for (int c = 0; c < 3; c++) bin = bin << BIN_BITS | (size_t)pixel_channel(pixel, c) >> (8 - BIN_BITS);
  return bin;
}

static double squared_distance(const Cluster *a, const Cluster *b) {
  double sum = 0;
  for (int c = 0; c < 3; c++) sum += (a->mean[c] - b->mean[c]) * (a->mean[c] - b->mean[c]);
  return sum;
}

static void absorb(Cluster *into, const Cluster *other) {
  into->count += other->count;
  for (int c = 0; c < 3; c++) into->mean[c] += (other->mean[c] - into->mean[c]) * other->count / into->count;
}

static int nearest(const Clusters *clusters, const Cluster *to) {
  int best = 0;
  double least = INFINITY;
  for (int i = 0; i < clusters->count; i++) {
    double distance = squared_distance(&clusters->items[i], to);
    if (distance >= least) continue;
    least = distance;
    best = i;
  }
  return best;
}

static int by_count(const void *first, const void *second) {
  const Cluster *a = first, *b = second;
  return a->count != b->count ? (a->count < b->count) - (a->count > b->count) : a->order - b->order;
}

// The colours in small bins, the commonest first, so that later work does not grow with the pixels.
static Cluster *gather(const Image *images, int count, size_t *found, Error *error) {
  size_t pixels = 0;
  for (int i = 0; i < count; i++) pixels += image_area(&images[i]);
  int *numbers = memory_array(BINS, sizeof(int), error);
  Cluster *bins = numbers ? memory_array(pixels < BINS ? pixels : BINS, sizeof *bins, error) : NULL;
  for (int i = 0; bins && i < count; i++)
    for (size_t at = 0; at < image_area(&images[i]); at++) {
      Pixel pixel = images[i].pixels[at];
      if (!pixel_alpha(pixel)) continue;
      int *number = &numbers[bin_of(pixel)];
      if (!*number) *number = (int)++*found;
      Cluster one = cluster_of(pixel);
      absorb(&bins[*number - 1], &one);
      bins[*number - 1].order = *number;
    }
  free(numbers);
  if (bins) qsort(bins, *found, sizeof *bins, by_count);
  return bins;
}

// False if the radius is too small to cover all colours with the seeds that there is room for.
static bool sow(const Cluster *bins, size_t count, double radius, Clusters *clusters) {
  clusters->count = 0;
  for (size_t i = 0; i < count; i++) {
    if (i > 0 && squared_distance(&clusters->items[nearest(clusters, &bins[i])], &bins[i]) <= radius * radius)
      continue;
    if (clusters->count == MOST_SEEDS) return false;
    clusters->items[clusters->count++] = bins[i];
  }
  return true;
}

// k-means.
static void settle(const Cluster *bins, size_t count, Clusters *clusters) {
  for (int round = 0; round < ROUNDS; round++) {
    Clusters next = {.count = clusters->count};
    for (size_t i = 0; i < count; i++) absorb(&next.items[nearest(clusters, &bins[i])], &bins[i]);
    clusters->count = 0;
    for (int i = 0; i < next.count; i++)
      if (next.items[i].count > 0) clusters->items[clusters->count++] = next.items[i];
  }
}

// Joins the pair that adds the least squared error, of all if there are too many, and else of those that are
// one.
static bool join_pair(Clusters *clusters, double radius, int most) {
  Cluster *items = clusters->items, *first = NULL, *second = NULL;
  double least = INFINITY, pixels = 0;
  for (int i = 0; i < clusters->count; i++) pixels += items[i].count;
  double reach = STRAY * STRAY * radius * radius, cheap = reach * fmax(pixels / RARE, 1);
  for (int i = 0; i < clusters->count; i++)
    for (int j = 0; j < i; j++) {
      double distance = squared_distance(&items[i], &items[j]);
      double cost = distance * items[i].count * items[j].count / (items[i].count + items[j].count);
      bool are_one = distance < radius * radius || (distance < reach && cost < cheap);
      if (cost >= least || !(are_one || clusters->count > most)) continue;
      least = cost;
      first = &items[j];
      second = &items[i];
    }
  if (!first) return false;
  absorb(first, second);
  *second = items[--clusters->count];
  return true;
}

// A pixel keeps the colour that it had in the frame before if that is nearly as good, so that noise does not
// flicker.
static void paint(Image *image, const Image *before, const Clusters *clusters, double slack) {
  for (size_t at = 0; at < image_area(image); at++) {
    Pixel pixel = image->pixels[at];
    if (!pixel_alpha(pixel)) continue;
    Cluster own = cluster_of(pixel), best = clusters->items[nearest(clusters, &own)];
    if (before && pixel_alpha(before->pixels[at])) {
      Cluster earlier = cluster_of(before->pixels[at]);
      if (sqrt(squared_distance(&earlier, &own)) < sqrt(squared_distance(&best, &own)) + slack)
        best = earlier;
    }
    image->pixels[at] = pixel_of((int)(best.mean[0] + 0.5), (int)(best.mean[1] + 0.5),
                                 (int)(best.mean[2] + 0.5), pixel_alpha(pixel));
  }
}

bool colors_reduce(Image *images, int count, double noise, int most, int *used, Error *error) {
  size_t found = 0;
  Cluster *bins = gather(images, count, &found, error);
  if (!bins) return false;
  double radius = fmin(LEAST_RADIUS + RADIUS_A_NOISE * noise, MOST_RADIUS),
         spacing = most ? LEAST_RADIUS : radius;
  Clusters clusters;
  while (!sow(bins, found, spacing, &clusters)) spacing *= 1.25;
  for (int pass = 0; pass < 2; pass++) {
    settle(bins, found, &clusters);
    while (join_pair(&clusters, most ? 0 : radius, most ? most : MOST_COLORS)) continue;
  }
  free(bins);
  for (int i = 0; i < count; i++) {
    bool follows =
        i > 0 && images[i - 1].width == images[i].width && images[i - 1].height == images[i].height;
    paint(&images[i], follows ? &images[i - 1] : NULL, &clusters, noise > 0 ? radius / 2 : 0);
  }
  *used = clusters.count;
  return true;
}
