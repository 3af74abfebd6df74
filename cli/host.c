#include "host.h"

#include <errno.h>
#include <stdckdint.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>

#include "pages.h"
#include "problem.h"

bool host_layout(weft_view *view, weft_type type, int rank, const int64_t *shape)
{
    *view = (weft_view){.type = type, .rank = rank};
    int64_t stride = (int64_t)weft_type_size(type);
    for (int axis = rank - 1; axis >= 0; axis--) {
        view->shape[axis] = shape[axis];
        view->strides[axis] = stride;
        if (ckd_mul(&stride, stride, shape[axis] ? shape[axis] : 1))
            return false;
    }
    return true;
}

size_t host_size(const weft_view *view)
{
    return (size_t)weft_view_length(view) * weft_view_element_size(view);
}

bool host_allocate(weft_view *view)
{
    view->data = allocate_pages(host_size(view));
    return view->data || work_failed("out of memory: %zu bytes wanted", host_size(view));
}

bool host_read(weft_view *view, FILE *file, const char *path)
{
    size_t size = host_size(view);
    struct stat status;
    /* Checked first, so that a damaged header cannot claim all memory. */
    if (fstat(fileno(file), &status) == 0 && S_ISREG(status.st_mode)) {
        size_t left = (size_t)(status.st_size - ftello(file));
        if (left != size)
            return work_failed("%s holds %zu bytes of data, but %s takes %zu", path, left,
                               layout_text(view), size);
    }
    if (!host_allocate(view))
        return false;
    size_t got = fread(view->data, 1, size, file);
    if (ferror(file))
        return work_failed("cannot read %s: %s", path, strerror(errno));
    if (got < size || fgetc(file) != EOF)
        return work_failed("%s holds %s than the %zu bytes that %s takes", path,
                           got < size ? "fewer" : "more", size, layout_text(view));
    return true;
}

weft_type component_type(weft_type type)
{
    const char *name = weft_type_name(type);
    for (weft_type part = WEFT_BOOL; name[0] == 'c' && part < WEFT_CI16; part++)
        if (strcmp(name + 1, weft_type_name(part)) == 0)
            return part;
    return type;
}

/* SplitMix64 */
static uint64_t next_random(uint64_t *state)
{
    uint64_t bits = *state += UINT64_C(0x9E3779B97F4A7C15);
    bits = (bits ^ bits >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94D049BB133111EB);
    return bits ^ bits >> 31;
}

/* Shapes eight random bytes into as many elements of the type as they hold. */
static uint64_t random_elements(uint64_t bits, weft_type type, uint64_t lowest_bits, int width)
{
    /* The bits of 0.5, and of what may vary: the fraction and the exponent's last bit. */
    static const struct {
        uint64_t half, varying;
    } floats[WEFT_F64 + 1] = {
        [WEFT_F16] = {0x3800, 0x7FF},
        [WEFT_BF16] = {0x3F00, 0xFF},
        [WEFT_F32] = {0x3F000000, 0xFFFFFF},
        [WEFT_F64] = {0x3FE0000000000000, 0x1FFFFFFFFFFFFF},
    };
    if (type == WEFT_BOOL)
        return bits & lowest_bits;
    if (floats[type].half)
        return (bits & floats[type].varying * lowest_bits) | floats[type].half * lowest_bits;
    uint64_t highest_bits = lowest_bits << (width - 1);
    uint64_t non_zero = (((bits & ~highest_bits) + ~highest_bits) | bits) & highest_bits;
    return bits | (non_zero ^ highest_bits) >> (width - 1);
}

void host_randomise(const weft_view *view, uint64_t seed)
{
    weft_type type = component_type(view->type);
    int width = (int)weft_type_size(type) * 8;
    uint64_t lowest_bits = UINT64_MAX / (UINT64_MAX >> (64 - width));
    uint64_t state = next_random(&seed);
    size_t size = host_size(view);
    for (size_t at = 0; at < size; at += sizeof state) {
        uint64_t elements = random_elements(next_random(&state), type, lowest_bits, width);
        memcpy((char *)view->data + at, &elements,
               size - at < sizeof elements ? size - at : sizeof elements);
    }
}

const char *layout_text(const weft_view *view)
{
    static thread_local char text[16 + 21 * WEFT_MAX_RANK];
    int used = snprintf(text, sizeof text, "%s", weft_type_name(view->type));
    for (int axis = 0; axis < view->rank; axis++)
        used += snprintf(text + used, sizeof text - (size_t)used, "%c%lld", axis ? 'x' : ':',
                         (long long)view->shape[axis]);
    return text;
}

double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}
