#include "os/clock.h"

#include <uv.h>

double clock_seconds(void) {
  return (double)uv_hrtime() * 1e-9;
}

int64_t clock_date(void) {
  uv_timeval64_t now = {0};
  uv_gettimeofday(&now);
  return now.tv_sec * 1000000000 + (int64_t)now.tv_usec * 1000;
}

double clock_processor_seconds(void) {
  uv_rusage_t self = {0};
  uv_getrusage(&self);
  return (double)(self.ru_utime.tv_sec + self.ru_stime.tv_sec) +
         (double)(self.ru_utime.tv_usec + self.ru_stime.tv_usec) * 1e-6;
}

void clock_pause(int milliseconds) {
  uv_sleep((unsigned)milliseconds);
}
