/* Memory on a stream's device between guard bytes, with a copy on the host. Needs no cmocka. A
 * failure to allocate or transfer ends the program. */
#ifndef WEFT_TESTS_SUPPORT_GUARDED_H
#define WEFT_TESTS_SUPPORT_GUARDED_H

#include "support/random.h"
#include "weft/array.h"

enum { GUARD_SIZE = 256 };

struct guarded {
    size_t size;     /* without the guards */
    uint8_t *host;   /* to fill before an upload, and to read after a download */
    uint8_t *device; /* aligned to 256 bytes */
    uint8_t *sent;   /* what the last upload sent */
    weft_stream *stream;
    weft_array *array;
};

/* Every byte starts random, on the host and on the device. */
struct guarded guarded_create(weft_stream *stream, size_t size, struct random *random);
void guarded_destroy(struct guarded *buffer);

void guarded_upload(struct guarded *buffer);
void guarded_download(struct guarded *buffer);

/* The view on the device that matches a view into `host`. */
weft_view guarded_view(const struct guarded *buffer, const weft_view *host);
/* Whether the last download found the guards as they were sent. */
bool guarded_intact(const struct guarded *buffer);

#endif
