// Image generators, scalers and codecs leave faint lines and specks along a picture's very edge. They can
// hardly be seen, but would make the frame's box the whole cell.
#ifndef KEY_MARGIN_H
#define KEY_MARGIN_H

#include "core/image.h"

// Clears each patch of a keyed picture that is faint all over, and touches the edge without leaving its
// last few pixels. A figure that runs off the edge reaches further in, or is more solid. `keyed` is a part of
// the picture, and `picture` is counted from that part's corner.
bool margin_clear_marks(Image *keyed, Rect picture, Error *error);

#endif
