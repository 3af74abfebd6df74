/* The tests for shared bytes, against marking every byte. */
#include <string.h>

#include "runtime/overlap.h"
#include "support/random.h"
#include "support/test.h"

enum { ROOM = 4096, ROUNDS = 20000 };

alignas(8) static unsigned char marks[ROOM];

static weft_view random_view(struct random *random)
{
    static const weft_type types[] = {WEFT_U8, WEFT_U16, WEFT_F32, WEFT_CI16};
    weft_view view = {.type = types[random_between(random, 0, 3)]};
    int64_t unit = view.type == WEFT_CI16 ? 2 : (int64_t)weft_type_size(view.type);
    view.rank = (int)random_between(random, 0, 4);
    view.data = marks + ROOM / 2 + unit * random_between(random, -20, 20);
    for (int axis = 0; axis < view.rank; axis++) {
        view.shape[axis] = random_chance(random, 2) ? 0 : random_between(random, 1, 4);
        view.strides[axis] = unit * random_between(random, -30, 30);
    }
    return view;
}

/* Sets `mark` in each of its bytes, and gives all the marks that were there before. */
static unsigned mark_bytes(const weft_view *view, int axis, unsigned char *at, unsigned mark)
{
    unsigned met = 0;
    for (size_t i = 0; axis == view->rank && i < weft_view_element_size(view); i++) {
        met |= at[i];
        at[i] |= mark;
    }
    for (int64_t i = 0; axis < view->rank && i < view->shape[axis]; i++)
        met |= mark_bytes(view, axis + 1, at + i * view->strides[axis], mark);
    return met;
}

static void random_views_agree_with_marking(void **)
{
    struct random random = {7};
    int shared = 0;
    for (int round = 0; round < ROUNDS; round++) {
        weft_view a = random_view(&random), b = random_view(&random);
        memset(marks, 0, sizeof marks);
        assert_int_equal(view_overlaps_itself(&a), mark_bytes(&a, 0, a.data, 1));
        bool overlap = mark_bytes(&b, 0, b.data, 2) & 1;
        assert_int_equal(views_overlap(&a, &b), overlap);
        shared += overlap;
    }
    assert_in_range(shared, ROUNDS / 10, ROUNDS / 2);
}

static void parts_of_a_vast_image_are_told_apart(void **)
{
    enum { SIDE = 3000000 };
    weft_view left = {marks, .type = WEFT_U8, .rank = 2, .shape = {SIDE, SIDE / 2},
                      .strides = {3 * SIDE + 1, 3}};
    weft_view other = left;
    assert_false(view_overlaps_itself(&left));
    assert_int_equal(views_aliasing(&left, &other), ALIAS_SAME);
    other.data = marks + 1;
    assert_int_equal(views_aliasing(&left, &other), ALIAS_NONE);
    other.data = (void *)((uintptr_t)marks + 3 * SIDE / 2);
    assert_int_equal(views_aliasing(&left, &other), ALIAS_NONE);
    other.data = (void *)((uintptr_t)marks + 3 * SIDE / 2 - 3);
    assert_int_equal(views_aliasing(&left, &other), ALIAS_OVERLAP);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_views_agree_with_marking),
        cmocka_unit_test(parts_of_a_vast_image_are_told_apart),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
