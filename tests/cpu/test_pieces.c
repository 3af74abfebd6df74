/* Pieces of a chain of coordinates, against following the chain point by point. */
#include "cpu/access.h"
#include "support/random.h"
#include "support/test.h"

static struct chain random_chain(struct random *random)
{
    struct chain chain = {random_between(random, 0, MAX_CHAIN)};
    for (int i = 0; i < chain.count; i++)
        chain.links[i] = (struct link){.scale = random_between(random, -3, 4),
                                       .offset = random_between(random, -30, 30),
                                       .length = random_between(random, 1, 40),
                                       .shift = (int32_t)random_between(random, 0, 2),
                                       .border = random_between(random, 0, BORDER_UNUSED)};
    return chain;
}

static void pieces_follow_the_chain(void **)
{
    struct random random = {1};
    for (int turn = 0; turn < 100000; turn++) {
        struct chain chain = random_chain(&random);
        int64_t at = random_between(&random, -8, 60), limit = random_between(&random, 1, 100);
        struct piece piece = chain_piece(&chain, at, limit);
        assert_in_range(piece.count, 1, limit);
        for (int64_t i = 0; i < piece.count; i++) {
            bool unused = false;
            assert_int_equal(piece.first + i * piece.step, chain_follow(&chain, at + i, &unused));
            assert_int_equal(piece.unused, unused);
        }
    }
}

static void a_reflected_border_is_one_piece(void **)
{
    struct chain chain = {1, {{.scale = 1, .offset = -50, .length = 80, .border = BORDER_REFLECT}}};
    struct piece piece = chain_piece(&chain, 0, 1000);
    assert_int_equal(piece.count, 50);
    assert_int_equal(piece.step, -1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(pieces_follow_the_chain),
                                       cmocka_unit_test(a_reflected_border_is_one_piece)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
