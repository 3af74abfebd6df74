/* A bundle as bytes. The first part, with the programs, must stay readable by every later release.
 * The second, with the kernels, is for this release alone. */
#ifndef WEFT_RUNTIME_BUNDLE_FORMAT_H
#define WEFT_RUNTIME_BUNDLE_FORMAT_H

#include "runtime/bundle/bundle.h"
#include "runtime/bundle/fields.h"

/* The programs must have been recorded without error. The caller frees `*bytes`. */
weft_status format_write(const weft_bundle *bundle, char **bytes, size_t *size, weft_error *error);

/* Whether the bytes start as a bundle's do. */
bool format_starts(const char *bytes, size_t size);

/* These fill in a bundle whose contents have their bytes. A refusal's message is a predicate, such
 * as "is damaged". */
weft_status format_read_programs(weft_bundle *bundle, struct field_reader *rest, weft_error *error);
weft_status format_read_kernels(weft_bundle *bundle, struct field_reader *rest, weft_error *error);

#endif
