/* Whether views share bytes. Views that only interleave, as planes, channels and regions of one
 * image do, share none. Strides too intricate to decide quickly count as sharing. */
#ifndef WEFT_RUNTIME_OVERLAP_H
#define WEFT_RUNTIME_OVERLAP_H

#include "plan/schedule.h"

/* A view without data shares nothing. */
bool views_overlap(const weft_view *a, const weft_view *b);
/* Looks at the layout alone. */
bool view_overlaps_itself(const weft_view *view);
enum aliasing views_aliasing(const weft_view *a, const weft_view *b);

#endif
