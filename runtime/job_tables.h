// A job lives in plain Lua tables, which scripts may edit at will. A native stage gets a checked copy that
// shares the pixels, and what it changed is written back.
#ifndef RUNTIME_JOB_TABLES_H
#define RUNTIME_JOB_TABLES_H

#include "binding.h"
#include "core/job.h"

// Pushes an empty Job, which is freed when the calling function ends.
Job *push_job(lua_State *L);

// These take absolute stack indices. They check types and ranges; job_check judges the whole.
void read_frames(lua_State *L, int list, Job *job);
void read_job(lua_State *L, int table, Job *job);
void read_lone_frame(lua_State *L, Frame *frame); // from the table on top

// What a step is told about the job's frames: atlasrun.NativeArguments, or nil. Pushes the Job that holds
// their neighbours.
void read_step_arguments(lua_State *L, int table, Job *job, int window);

// Moves the frame's image into the frame table on top, with its backdrop.
void write_frame(lua_State *L, Frame *frame);

void write_pieces(lua_State *L, int table, const Job *job);
void write_pages(lua_State *L, int table, Job *job);

#endif
