#include "grid.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "fibre.h"

enum state { READY, AT_WARP, AT_BLOCK, ENDED, STATE_COUNT };

static struct {
    struct standin_module *module;
    const void *parameter;
    struct fibre fibres[MAX_THREADS];
    enum state states[MAX_THREADS];
    unsigned offers[MAX_THREADS];
    unsigned answers[STANDIN_WARP]; /* the running warp's offers when it last met */
} grid;

[[gnu::format(printf, 1, 2)]] static void fault(const char *format, ...)
{
    const struct standin_place *place = &grid.module->place;
    va_list arguments;
    va_start(arguments, format);
    fprintf(stderr, "stand-in GPU: block %u, thread %u: ", place->block.x, place->thread.x);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    abort();
}

static void stop(enum state state, unsigned offer)
{
    grid.states[grid.module->place.thread.x] = state;
    grid.offers[grid.module->place.thread.x] = offer;
}

static void meet_block(void)
{
    stop(AT_BLOCK, 0);
    fibre_yield();
}

static const unsigned *meet_warp(unsigned offer)
{
    stop(AT_WARP, offer);
    fibre_yield();
    return grid.answers;
}

static void run_thread(void)
{
    grid.module->run(grid.parameter);
    stop(ENDED, 0);
}

/* Runs it until each lane has ended or waits for the block. Gives how many wait. */
static unsigned run_warp(unsigned first, unsigned lanes, bool backwards)
{
    for (;;) {
        unsigned counts[STATE_COUNT] = {};
        for (unsigned i = 0; i < lanes; i++) {
            unsigned thread = first + (backwards ? lanes - 1 - i : i);
            grid.module->place.thread.x = thread;
            if (grid.states[thread] != ENDED)
                fibre_resume(&grid.fibres[thread]);
            counts[grid.states[thread]]++;
        }
        if (!counts[AT_WARP])
            return counts[AT_BLOCK];
        if (counts[AT_BLOCK])
            fault("deadlock: %u lanes wait for their warp, and %u for the block", counts[AT_WARP],
                  counts[AT_BLOCK]);
        memset(grid.answers, 0, sizeof grid.answers);
        memcpy(grid.answers, &grid.offers[first], lanes * sizeof(unsigned));
    }
}

/* Shared memory starts undefined. The range includes the sanitizer's red zones, which memset would
 * report. */
static void spoil_shared_memory(void)
{
    for (volatile char *byte = grid.module->shared_begin; byte < grid.module->shared_end; byte++)
        *byte = (char)GARBAGE;
}

/* The order of the threads changes with each block and launch, so that a missing barrier shows. */
static void run_block(unsigned threads, bool backwards)
{
    spoil_shared_memory();
    for (unsigned thread = 0; thread < threads; thread++) {
        grid.states[thread] = READY;
        fibre_start(&grid.fibres[thread], run_thread);
    }
    unsigned warps = (threads + STANDIN_WARP - 1) / STANDIN_WARP;
    for (unsigned waiting = threads; waiting;) {
        waiting = 0;
        for (unsigned i = 0; i < warps; i++) {
            unsigned first = (backwards ? warps - 1 - i : i) * STANDIN_WARP;
            unsigned rest = threads - first;
            waiting += run_warp(first, rest < STANDIN_WARP ? rest : STANDIN_WARP, backwards);
        }
    }
}

void grid_run(struct standin_module *module, unsigned blocks, unsigned threads,
              const void *parameter)
{
    static unsigned launches;
    launches++;
    grid.module = module;
    grid.parameter = parameter;
    module->meet_block = meet_block;
    module->meet_warp = meet_warp;
    module->fault = fault;
    module->place =
        (struct standin_place){.block_size = {threads, 1, 1}, .grid_size = {blocks, 1, 1}};
    for (unsigned block = 0; block < blocks; block++) {
        module->place.block.x = block;
        run_block(threads, (block + launches) % 2);
    }
}
