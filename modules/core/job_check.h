// Whether a job hangs together, which is what lets stages index it without checks of their own.
#ifndef CORE_JOB_CHECK_H
#define CORE_JOB_CHECK_H

#include "core/job.h"

// Every index names something, every rectangle lies inside what holds it, and no page is asked to hold a
// piece beyond its edge. The pieces of a job that is `from_map` have no frame.
bool job_check(const Job *job, bool from_map, Error *error);

// For the stages that follow `pack`.
bool job_check_packed(const Job *job, Error *error);

#endif
