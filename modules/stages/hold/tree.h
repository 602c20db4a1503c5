// Sorts the frames into trees by likeness. A part is held over the frames of one node. Two neighbouring parts
// share the pixels of their borders, so their sets of frames must be nested or apart, as a tree's nodes are.
#ifndef HOLD_TREE_H
#define HOLD_TREE_H

#include "stages/hold/shot.h"

enum {
  TREE_FRAMES_MOST = 1024, // bounds the search's memory
  TREE_STACK = 12,         // enough to work through a tree of that many in the order of its nodes
};

typedef struct {
  int first, count; // its frames, among the tree's
  int left; // its larger child; the other is the node before this one. A node of one frame has neither
} Node;

// Every node comes after its children, and the larger child's nodes come first. The last node is the root.
typedef struct {
  Shot **shots;
  Node *nodes;
  int node_count;
} Tree;

static inline int tree_frames(const Tree *tree) {
  return tree->nodes[tree->node_count - 1].count;
}

// A zeroed Forest may be freed.
typedef struct {
  Tree *trees;
  int count;
  Shot **shots;
  Node *nodes;
} Forest;

// `worth` is the squared error that one saved pixel pays for.
bool forest_new(Forest *forest, Shot *shots, int count, float worth, Error *error);
void forest_free(Forest *forest);

#endif
