// The signals by which a user or the system asks a process to stop, such as Ctrl-C.
#ifndef OS_SIGNALS_H
#define OS_SIGNALS_H

#include <stdbool.h>

// Makes them wait, or lets them through. Gives whether they were held before.
bool signals_hold(bool hold);

// Whether one is waiting that will stop the process.
bool signals_waiting(void);

// Turns a write to a closed pipe, or past the limit on a file's size, into an error of that write, which can
// be explained and undone.
void signals_let_writes_fail(void);

#endif
