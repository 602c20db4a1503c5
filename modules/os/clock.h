// Time.
#ifndef OS_CLOCK_H
#define OS_CLOCK_H

#include <stdint.h>

// On a clock that never steps back.
double clock_seconds(void);

// Nanoseconds on the clock that dates files.
int64_t clock_date(void);

// The processor time of all threads, without child processes.
double clock_processor_seconds(void);

// The processor time of the calling thread.
int64_t clock_thread_nanoseconds(void);

void clock_pause(int milliseconds);

#endif
