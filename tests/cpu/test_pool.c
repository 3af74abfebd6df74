/* The thread pool. A test that would hang is ended by an alarm. */
#include <pthread.h>
#include <stdatomic.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cpu/pool.h"
#include "support/test.h"

enum { SEATS = 4, SHARES = 200, CALLERS = 5, PATIENCE = 120 };

struct meeting {
    atomic_int present, seats_seen;
};

/* Returns only once every seat is at work. */
static void meet(void *job, int seat)
{
    struct meeting *meeting = job;
    meeting->seats_seen |= 1 << seat;
    meeting->present++;
    for (long turn = 0; meeting->present < SEATS; turn++)
        pool_wait(turn);
}

static bool all_seats_meet(void)
{
    struct meeting meeting = {};
    pool_run(meet, &meeting, SEATS);
    return meeting.seats_seen == (1 << SEATS) - 1;
}

static void seats_work_at_once(void **)
{
    assert_true(all_seats_meet());
    usleep(50000); /* so that the workers have gone to sleep */
    assert_true(all_seats_meet());
}

struct shares {
    atomic_int next, calls[SEATS];
    int done[SHARES];
};

static void take_shares(void *job, int seat)
{
    struct shares *shares = job;
    shares->calls[seat]++;
    for (int share = shares->next++; share < SHARES; share = shares->next++)
        shares->done[share]++;
}

/* Counts the mistakes in `*mistakes`. */
static void *call_often(void *mistakes)
{
    for (int turn = 0; turn < 500; turn++) {
        struct shares shares = {};
        int seats = 1 + turn % SEATS;
        pool_run(take_shares, &shares, seats);
        for (int i = 0; i < SHARES; i++)
            *(atomic_int *)mistakes += shares.done[i] != 1;
        for (int i = 0; i < SEATS; i++)
            *(atomic_int *)mistakes += shares.calls[i] > (i < seats);
    }
    return nullptr;
}

static void callers_share_the_pool(void **)
{
    pthread_t callers[CALLERS];
    atomic_int mistakes = 0;
    for (int i = 0; i < CALLERS; i++)
        assert_int_equal(pthread_create(&callers[i], nullptr, call_often, &mistakes), 0);
    for (int i = 0; i < CALLERS; i++)
        pthread_join(callers[i], nullptr);
    assert_int_equal(mistakes, 0);
}

static void a_forked_child_has_workers(void **)
{
    pthread_t busy;
    atomic_int mistakes = 0;
    assert_true(all_seats_meet());
    assert_int_equal(pthread_create(&busy, nullptr, call_often, &mistakes), 0);
    for (int turn = 0; turn < 8; turn++) {
        int status;
        pid_t child = fork();
        if (child == 0) {
            alarm(PATIENCE);
            _exit(all_seats_meet() ? 0 : 1);
        }
        assert_int_equal(waitpid(child, &status, 0), child);
        assert_int_equal(status, 0);
    }
    pthread_join(busy, nullptr);
    assert_int_equal(mistakes, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(seats_work_at_once),
                                       cmocka_unit_test(callers_share_the_pool),
                                       cmocka_unit_test(a_forked_child_has_workers)};
    alarm(2 * PATIENCE);
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
