/* Holds the stand-in to what a GPU does: these kernels give the same answers on both. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cuda/driver/queue.h"
#include "cuda/kernel_cache.h"
#include "runtime/stream.h"
#include "support/require.h"
#include "support/test.h"

enum { BLOCKS = 3, THREADS = 96, COUNT = BLOCKS * THREADS };

/* `body` sees `words`, its own index `i`, and `t`, its thread in the block. */
static void run_kernel(const char *body, uint32_t results[COUNT])
{
    char source[2048];
    snprintf(
        source, sizeof source,
        "struct arguments { unsigned *words; };\n"
        "template <int N> __device__ unsigned *tile() { __shared__ unsigned s[N]; return s; }\n"
        "extern \"C\" __global__ void __launch_bounds__(96, 1)\n"
        "weft_stage(const __grid_constant__ arguments a) {\n"
        "    unsigned *words = a.words, t = threadIdx.x, i = blockIdx.x * blockDim.x + t;\n"
        "    %s\n}\n",
        body);
    weft_stream *stream = test_stream();
    struct queue *queue = stream->queue;
    weft_view host = {
        .data = results, .type = WEFT_U32, .rank = 1, .shape = {COUNT}, .strides = {4}};
    weft_error error;
    weft_array *array;
    cu_function function;
    struct visit visit;
    require_ok(kernel_cache_get(queue->context, source, true, &function, &stream->counters, &error),
               &error);
    require_ok(weft_upload(&array, stream, &host, &error), &error);
    void *words = weft_array_view(array)->data;
    require_ok(context_enter(queue->context, &visit, &error), &error);
    require_ok(queue_launch(queue, function, BLOCKS, THREADS, (void *)&words, &error), &error);
    context_leave(&visit);
    require_ok(weft_download(array, &host, &error), &error);
    weft_array_destroy(array);
}

static void barriers_order_shared_memory(void **)
{
    uint32_t results[COUNT] = {};
    run_kernel("tile<96>()[t] = i; __syncthreads(); words[i] = tile<96>()[95 - t];", results);
    for (uint32_t i = 0; i < COUNT; i++)
        assert_int_equal(results[i], i / THREADS * THREADS + THREADS - 1 - i % THREADS);
}

static void shuffles_move_values_within_a_warp(void **)
{
    uint32_t results[COUNT] = {};
    run_kernel("words[i] = __shfl_up_sync(~0u, t, 3) | __shfl_down_sync(~0u, t, 2) << 8 |"
               "    __shfl_xor_sync(~0u, t, 5) << 16 | __shfl_sync(~0u, t, 39) << 24;",
               results);
    for (uint32_t i = 0; i < COUNT; i++) {
        uint32_t t = i % THREADS, lane = t % 32;
        assert_int_equal(results[i], (lane < 3 ? t : t - 3) | (lane > 29 ? t : t + 2) << 8 |
                                         (t ^ 5) << 16 | (t - lane + 7) << 24);
    }
}

static void votes_atomics_and_byte_arithmetic(void **)
{
    uint32_t results[COUNT] = {};
    run_kernel("unsigned ballot = __ballot_sync(~0u, t % 4 == 1), any = __any_sync(~0u, t == 9),"
               "    all = __all_sync(~0u, t != 9), low = 0x03020100 + t, high = 0xf7060504;"
               "atomicAdd(words, 2u); atomicInc(words + 1, 99u);"
               "if (i) return;"
               "words[2] = ballot; words[3] = any * 2 + all;"
               "words[4] = __byte_perm(low, high, 0x2f15);"
               "words[5] = __funnelshift_r(low, high, 40); words[6] = __umulhi(high, 256);"
               "words[7] = __ffs(low) + 100 * __clz(t) + 10000 * __popc(low);",
               results);
    const uint32_t expected[] = {2 * COUNT,  COUNT % 100, 0x22222222, 2,
                                 0x02f70105, 0x04030201,  0xf7,       43209};
    for (size_t i = 0; i < sizeof expected / sizeof expected[0]; i++)
        assert_int_equal(results[i], expected[i]);
}

static void shared_memory_starts_as_garbage(void **)
{
    if (test_target() != ON_STANDIN)
        skip();
    uint32_t results[COUNT] = {};
    run_kernel("words[i] = tile<96>()[t]; tile<96>()[t] = 0;", results);
    for (int i = 0; i < COUNT; i++)
        assert_int_not_equal(results[i], 0);
}

static const char *program_path;

/* Runs the kernel in a process of its own, which must die saying `complaint`. */
static void assert_caught(const char *body, const char *complaint)
{
    if (test_target() != ON_STANDIN)
        skip();
    char command[4096], said[4096] = {};
    snprintf(command, sizeof command, "TMPDIR=. exec '%s' '%s' 2>&1", program_path, body);
    FILE *child = popen(command, "r");
    assert_non_null(child);
    assert_true(fread(said, 1, sizeof said - 1, child) > 0);
    assert_int_not_equal(pclose(child), 0);
    assert_non_null(strstr(said, complaint));
}

static void a_deadlock_is_caught(void **)
{
    assert_caught("if (t % 2) __syncthreads(); else __syncwarp();", "deadlock");
}

static void misaligned_vectors_are_caught(void **)
{
    assert_caught("uint4 v = *(const uint4 *)(words + 2); words[i] = v.y;", "misaligned");
    assert_caught("*(uint2 *)(words + 1) = make_uint2(i, t);", "misaligned");
}

static void overruns_are_caught_under_the_sanitizer(void **)
{
#ifndef __SANITIZE_ADDRESS__
    skip();
#endif
    assert_caught("words[i + 256] = 1;", "heap-buffer-overflow");
    assert_caught("tile<96>()[t + 1] = 1;", "global-buffer-overflow");
}

int main(int count, char **arguments)
{
    test_device();
    program_path = arguments[0];
    if (count == 2) {
        uint32_t results[COUNT] = {};
        run_kernel(arguments[1], results);
        return 0;
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(barriers_order_shared_memory),
        cmocka_unit_test(shuffles_move_values_within_a_warp),
        cmocka_unit_test(votes_atomics_and_byte_arithmetic),
        cmocka_unit_test(shared_memory_starts_as_garbage),
        cmocka_unit_test(a_deadlock_is_caught),
        cmocka_unit_test(misaligned_vectors_are_caught),
        cmocka_unit_test(overruns_are_caught_under_the_sanitizer),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
