// Agglomerative clustering: the two sets that gain most by being held together are joined first. Each set is
// compared only with a few others, so the time is linear.
#include "stages/hold/tree.h"

#include "core/heap.h"
#include "core/threads.h"
#include "stages/hold/friends.h"

// Of a frame's ink. Sets that share less stay apart, so that each gets a grid that fits it.
#define LEAST_GAIN 0.05F

typedef struct {
  int children[2];
  int parent; // or any set above it; -1 if there is none
  int frames;
  Friends friends;
} Set;

typedef struct {
  int a, b;
} Pair;

typedef struct {
  Shot *shots;
  int shot_count, step;
  float worth;
  Set *sets; // first one a frame
  Sketch *sketches;
  int count;
  Pair *pairs;
  size_t pair_count, pair_capacity;
  Heap heap;
} Clustering;

static bool sketch_shot(void *context, int index, Error *error) {
  Clustering *clustering = context;
  return sketch_new(&clustering->sketches[index], &clustering->shots[index], clustering->step, error);
}

static int top_set(const Clustering *clustering, int set) {
  Set *sets = clustering->sets;
  while (sets[set].parent >= 0) {
    int parent = sets[set].parent;
    if (sets[parent].parent >= 0) sets[set].parent = sets[parent].parent;
    set = parent;
  }
  return set;
}

// Offers to join a set with each of the friends, and keeps the best of them as its own.
static bool befriend(Clustering *clustering, int set, const Friends *friends, Error *error) {
  const Sketch *sketch = &clustering->sketches[set];
  Friends *own = &clustering->sets[set].friends;
  for (int i = 0; i < friends->count; i++) {
    int other = top_set(clustering, friends->items[i]);
    const Sketch *theirs = &clustering->sketches[other];
    if (other == set || friends_have(own, other) || sketch->frames + theirs->frames > TREE_FRAMES_MOST)
      continue;
    float gain = sketch_gain(sketch, theirs, clustering->worth);
    if (gain <= LEAST_GAIN * (float)max_int(sketch->ink, theirs->ink)) continue;
    friends_offer(own, other, gain, FRIENDS_MOST);
    if (!memory_grow(&clustering->pairs, &clustering->pair_capacity, clustering->pair_count + 1, sizeof(Pair),
                     error) ||
        !heap_push(&clustering->heap, gain, (int)clustering->pair_count, error))
      return false;
    clustering->pairs[clustering->pair_count++] = (Pair){set, other};
  }
  return true;
}

static bool join(Clustering *clustering, Pair pair, Error *error) {
  Set *sets = clustering->sets;
  Sketch *sketches = clustering->sketches;
  if (sets[pair.a].frames < sets[pair.b].frames) pair = (Pair){pair.b, pair.a};
  int joined = clustering->count++;
  sets[joined] = (Set){{pair.a, pair.b}, -1, sets[pair.a].frames + sets[pair.b].frames};
  sets[pair.a].parent = sets[pair.b].parent = joined;
  sketches[joined] = sketches[pair.a];
  sketch_merge(&sketches[joined], &sketches[pair.b], clustering->worth);
  free(sketches[pair.b].tiles);
  sketches[pair.a].tiles = sketches[pair.b].tiles = NULL;
  return befriend(clustering, joined, &sets[pair.a].friends, error) &&
         befriend(clustering, joined, &sets[pair.b].friends, error);
}

static bool cluster(Clustering *clustering, Error *error) {
  int count = clustering->count = clustering->shot_count;
  for (int i = 0; i < count; i++) clustering->sets[i] = (Set){{-1, -1}, -1, 1};
  Friends *friends = memory_array((size_t)count, sizeof *friends, error);
  bool ok = friends && threads_run(count, sketch_shot, clustering, error) &&
            friends_find(friends, clustering->shots, clustering->sketches, count, error);
  // Sets forget most of their frames' friends as they grow, so those are asked again until nothing more is
  // joined.
  for (int before = 0; ok && before < clustering->count;) {
    before = clustering->count;
    for (int i = 0; ok && i < count; i++)
      ok = befriend(clustering, top_set(clustering, i), &friends[i], error);
    while (ok && clustering->heap.count) {
      Pair pair = clustering->pairs[heap_pop(&clustering->heap).index];
      if (clustering->sets[pair.a].parent < 0 && clustering->sets[pair.b].parent < 0)
        ok = join(clustering, pair, error);
    }
  }
  free(friends);
  return ok;
}

// A set of n frames has 2n - 1 nodes, so each node's place follows from its parent's.
static void write_tree(Tree *tree, const Clustering *clustering, int root) {
  struct {
    int set, node, first;
  } waiting[TREE_STACK + 1] = {{root, tree->node_count - 1}};
  for (int depth = 1; depth > 0;) {
    const Set *set = &clustering->sets[waiting[--depth].set];
    int node = waiting[depth].node, first = waiting[depth].first;
    tree->nodes[node] = (Node){first, set->frames, -1};
    if (set->frames == 1) {
      tree->shots[first] = &clustering->shots[waiting[depth].set];
      continue;
    }
    int smaller = clustering->sets[set->children[1]].frames;
    waiting[depth].set = set->children[0];
    waiting[depth++].node = tree->nodes[node].left = node - 2 * smaller;
    waiting[depth].set = set->children[1];
    waiting[depth].node = node - 1;
    waiting[depth++].first = first + set->frames - smaller;
  }
}

static bool write_forest(Forest *forest, const Clustering *clustering, Error *error) {
  size_t count = (size_t)clustering->shot_count;
  Shot **shots = forest->shots = (Shot **)memory_array(count, sizeof(Shot *), error);
  Node *nodes = forest->nodes = memory_array(2 * count, sizeof(Node), error);
  forest->trees = memory_array(count, sizeof(Tree), error);
  if (!shots || !nodes || !forest->trees) return false;
  for (int i = 0; i < clustering->count; i++) {
    if (clustering->sets[i].parent >= 0) continue;
    Tree *tree = &forest->trees[forest->count++];
    *tree = (Tree){shots, nodes, 2 * clustering->sets[i].frames - 1};
    write_tree(tree, clustering, i);
    shots += clustering->sets[i].frames;
    nodes += tree->node_count;
  }
  return true;
}

bool forest_new(Forest *forest, Shot *shots, int count, float worth, Error *error) {
  *forest = (Forest){0};
  Clustering clustering = {shots,
                           count,
                           sketch_step(shots, count),
                           worth,
                           memory_array(2 * (size_t)count, sizeof(Set), error),
                           memory_array(2 * (size_t)count, sizeof(Sketch), error)};
  bool ok = clustering.sets && clustering.sketches && cluster(&clustering, error) &&
            write_forest(forest, &clustering, error);
  for (int i = 0; clustering.sketches && i < clustering.count; i++) free(clustering.sketches[i].tiles);
  free(clustering.sets);
  free(clustering.sketches);
  free(clustering.pairs);
  free(clustering.heap.entries);
  return ok;
}

void forest_free(Forest *forest) {
  free(forest->trees);
  free((void *)forest->shots);
  free(forest->nodes);
  *forest = (Forest){0};
}
