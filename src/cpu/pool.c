#include "cpu/pool.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stddef.h>

/* Waking a sleeper takes up to 100 us, so a thread first waits about that long awake. */
enum { BUSY_TURNS = 1000, WAKING_TURNS = BUSY_TURNS + 200 };

/* Lives on its caller's stack. */
struct offer {
    void (*work)(void *job, int seat);
    void *job;
    int seats, taken;
    atomic_int working;
    struct offer *next;
};

static struct {
    pthread_mutex_t lock;
    pthread_cond_t offered, finished;
    struct offer *offers; /* those with a free seat, oldest first */
    atomic_int free_seats;
    int threads;
} pool = {PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, PTHREAD_COND_INITIALIZER};

void pool_wait(long turn)
{
    if (turn >= BUSY_TURNS) {
        sched_yield();
        return;
    }
#ifdef __x86_64__
    __builtin_ia32_pause();
#endif
}

/* The link that holds `offer`, or the end of the list. */
static struct offer **link_to(const struct offer *offer)
{
    struct offer **link = &pool.offers;
    while (*link && *link != offer)
        link = &(*link)->next;
    return link;
}

/* Workers that see an offer together would put each other to sleep on the lock. */
static void lock_awake(void)
{
    for (long turn = 0; turn < BUSY_TURNS; turn++) {
        if (pthread_mutex_trylock(&pool.lock) == 0)
            return;
        pool_wait(turn);
    }
    pthread_mutex_lock(&pool.lock);
}

static struct offer *take_seat(int *seat)
{
    for (long turn = 0; turn < WAKING_TURNS && !atomic_load(&pool.free_seats); turn++)
        pool_wait(turn);
    lock_awake();
    while (!pool.offers)
        pthread_cond_wait(&pool.offered, &pool.lock);
    struct offer *offer = pool.offers;
    *seat = offer->taken++;
    if (offer->taken == offer->seats)
        pool.offers = offer->next;
    pool.free_seats--;
    offer->working++;
    pthread_mutex_unlock(&pool.lock);
    return offer;
}

static void *serve(void *unused)
{
    for (;;) {
        int seat;
        struct offer *offer = take_seat(&seat);
        offer->work(offer->job, seat);
        if (atomic_fetch_sub(&offer->working, 1) == 1) {
            lock_awake();
            pthread_cond_broadcast(&pool.finished);
            pthread_mutex_unlock(&pool.lock);
        }
    }
    return unused;
}

/* The child has only the thread that forked, which was not inside the pool. */
static void forget_threads(void)
{
    pthread_mutex_init(&pool.lock, nullptr);
    pthread_cond_init(&pool.offered, nullptr);
    pthread_cond_init(&pool.finished, nullptr);
    pool.offers = nullptr;
    pool.free_seats = 0;
    pool.threads = 0;
}

static void watch_forks(void)
{
    pthread_atfork(nullptr, nullptr, forget_threads);
}

/* Signals stay with the program's own threads. */
static bool start_thread(void)
{
    sigset_t all, before;
    pthread_t thread;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    bool started = pthread_create(&thread, nullptr, serve, nullptr) == 0;
    pthread_sigmask(SIG_SETMASK, &before, nullptr);
    if (started)
        pthread_detach(thread);
    return started;
}

void pool_start(int seats)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (seats < 2)
        return;
    pthread_once(&once, watch_forks);
    lock_awake();
    while (pool.threads < seats - 1 && start_thread())
        pool.threads++;
    pthread_mutex_unlock(&pool.lock);
}

static void post(struct offer *offer)
{
    lock_awake();
    *link_to(nullptr) = offer;
    pool.free_seats += offer->seats - 1;
    bool wants_all = offer->seats - 1 >= pool.threads;
    pthread_mutex_unlock(&pool.lock);
    if (wants_all)
        pthread_cond_broadcast(&pool.offered);
    for (int seat = 1; seat < offer->seats && !wants_all; seat++)
        pthread_cond_signal(&pool.offered);
}

static void withdraw(struct offer *offer)
{
    lock_awake();
    struct offer **link = link_to(offer);
    if (*link)
        *link = offer->next;
    pool.free_seats -= offer->seats - offer->taken;
    pthread_mutex_unlock(&pool.lock);
}

static void await_workers(struct offer *offer)
{
    for (long turn = 0; turn < WAKING_TURNS; turn++) {
        if (!atomic_load(&offer->working))
            return;
        pool_wait(turn);
    }
    pthread_mutex_lock(&pool.lock);
    while (atomic_load(&offer->working))
        pthread_cond_wait(&pool.finished, &pool.lock);
    pthread_mutex_unlock(&pool.lock);
}

void pool_run(void (*work)(void *job, int seat), void *job, int seats)
{
    if (seats < 2) {
        work(job, 0);
        return;
    }
    struct offer offer = {.work = work, .job = job, .seats = seats, .taken = 1};
    pool_start(seats);
    post(&offer);
    work(job, 0);
    withdraw(&offer);
    await_workers(&offer);
}
