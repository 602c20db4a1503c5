#ifndef OS_POSIX_SIGNALS_H
#define OS_POSIX_SIGNALS_H

#include <signal.h>

// The signals that would stop this process. One that is ignored, as SIGHUP is under nohup, is left out.
void signals_stopping(sigset_t *signals);

#endif
