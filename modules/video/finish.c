#include "video/finish.h"

#include "codec/profile.h"
#include "core/threads.h"
#include "video/alpha.h"

typedef struct {
  Image *const *images;
  const Finish *finish;
} Batch;

static bool finish_one(void *context, int index, Error *error) {
  const Batch *batch = context;
  if (batch->finish->premultiplied) alpha_divide(batch->images[index]);
  return profile_convert(batch->finish->profile, batch->finish->profile_size, batch->images[index], error);
}

bool images_finish(Image *const *images, int count, const Finish *finish, Error *error) {
  Batch batch = {images, finish};
  return threads_run(count, finish_one, &batch, error);
}
