/* A random program in the making. Each step is recorded as it is written, so that the next one can
 * suit its type and shape. Only valid steps are written: a refusal is a failure of the library. */
#ifndef WEFT_TESTS_RANDOM_DRAFT_H
#define WEFT_TESTS_RANDOM_DRAFT_H

#include "harness/program.h"

enum { MOST_VALUES = 64, LINE_SIZE = 1024 };

struct draft {
    struct random random;
    int64_t longest; /* elements of any array */
    struct program program;
    weft_pipeline *pipeline;
    weft_value values[MOST_VALUES];
    weft_description descriptions[MOST_VALUES];
    char lines[MOST_VALUES][LINE_SIZE]; /* an input's layout, or a step's call */
    /* The step being written: */
    char line[LINE_SIZE];
    const char *operation;
    int x;            /* its first operand */
    weft_view layout; /* of that operand */
};

/* Writes the arguments of `operation` after the first, or gives false if it does not suit x. */
struct writer {
    const char *operation;
    int weight; /* how often it is tried */
    bool (*write)(struct draft *draft);
    bool takes_counted;
};

/* Each list ends with a null name. */
extern const struct writer element_writers[], unary_writers[], conversion_writers[],
    spatial_writers[], reduction_writers[], histogram_writers[];
extern const struct writer pixel_writers[], color_writers[], video_writers[];

[[gnu::format(printf, 2, 3)]] void put(struct draft *draft, const char *format, ...);
bool chance(struct draft *draft, int percent);
int between(struct draft *draft, int64_t low, int64_t high);
/* Writes `before` and one of the words, which have spaces between them. */
void put_one_of(struct draft *draft, const char *before, const char *words);
/* The same as an option, `percent` times in 100. */
void put_option(struct draft *draft, int percent, const char *name, const char *words);
bool writing(const struct draft *draft, const char *operation);

weft_type any_real_type(struct draft *draft);
weft_type any_integer_type(struct draft *draft);
/* A size that is likely to fall beside a vector's, a tile's or a strip's. */
int awkward_size(struct draft *draft, int64_t largest);

int new_input(struct draft *draft, const weft_view *layout);
/* An earlier value with that type and shape, or else a new input. */
int partner_like(struct draft *draft, const weft_view *layout);
int mask_for(struct draft *draft, const weft_view *layout);
/* Writes a number, a list or a small array that suits x. Gives whether all its numbers are whole.
 */
bool put_constant(struct draft *draft, const char *before, bool fractions);

/* Writes a constant or an array to go with x. Gives false if it may have fractions. */
bool put_operand(struct draft *draft, bool any_type);
/* Writes some of the options scale, rounding and, for an `exact` result, wrap. */
void put_narrowing(struct draft *draft, weft_type result, bool exact);
void put_keep_alpha(struct draft *draft);
/* Writes some of the options that say which elements a reduction joins. */
void put_scope(struct draft *draft);

/* The text of a program, for check_text. `last`, unless NULL, is the operation that it ends with.
 */
struct generated {
    char inputs[2048];
    char text[8192];
};

void generate(struct generated *generated, uint64_t seed, int64_t longest, const char *last);
const struct writer *writer_of(const char *operation);

#endif
