// Keeps the decisions about a patch the same from frame to frame. Keying a frame raises questions, each with
// that frame's evidence. They are linked into tracks through the clip, and answered by the whole track.
#ifndef KEY_HISTORY_H
#define KEY_HISTORY_H

#include "stages/key/keyed.h"

// What is asked of a patch.
typedef enum {
  TOPIC_GAP,    // is it backdrop that the figure encloses?
  TOPIC_BAY,    // is it paint behind a broken outline?
  TOPIC_SMOKE,  // does it fade out, like smoke or a glow?
  TOPIC_SHADOW, // does it only darken the backdrop?
  TOPIC_GLASS,  // does the backdrop show through it?
} Topic;

typedef struct {
  int topic;
  Rect box; // in the frame
  int area;
  int x, y;       // one of its pixels, near its middle
  float evidence; // of this frame alone, as the logarithm of the odds for yes

  int before, after; // its place among the neighbouring frames' questions, or -1
  int age;           // how many frames its track has had before
  float sum, weight; // of the evidence so far along its track
  bool answer;
  bool opens;  // a neighbouring frame shows the backdrop there, and the figure round it
  bool opened; // `opens`, somewhere so far along its track
} Question;

enum { QUESTIONS = 192 }; // a frame's further ones are answered by its own evidence

typedef struct {
  Question *items; // with room for QUESTIONS while they are asked
  int count;
  int reach; // pixels that a part of the figure may move between frames
} Questions;

// Adds a question, and answers it: as `settled` did for the same patch if that is given, else by its
// evidence.
bool history_ask(Questions *questions, const Questions *settled, Question question);

// Links the questions of two frames that follow each other, given what their own evidence made of them.
void history_link(Questions *earlier, const Keyed *earlier_keyed, Questions *later, const Keyed *later_keyed);

// Answers the questions of `frames[0]` by their tracks: all of the past, through `previous` (NULL at a clip's
// start), and the `count - 1` frames to come. Says whether an answer differs from the frame's own.
bool history_settle(const Questions *previous, Questions *const *frames, int count);

#endif
