/* The executables used most recently, for the whole process. Thread-safe. */
#ifndef WEFT_RUNTIME_PLAN_CACHE_H
#define WEFT_RUNTIME_PLAN_CACHE_H

#include "base/digest.h"
#include "runtime/executable.h"

enum { PLAN_CACHE_ENTRIES = 256, PLAN_CACHE_TABLE_BYTES = 64 << 20 };

/* Covers all that a schedule and a program depend on, and so no pointer or parameter. */
struct digest plan_cache_key(const weft_stream *stream, const struct request *request);
/* A new reference, or NULL. */
struct executable *plan_cache_find(struct digest key);
/* Takes a reference of its own. */
void plan_cache_add(struct digest key, struct executable *executable);

#endif
