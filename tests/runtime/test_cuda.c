/* weft inside a program that uses CUDA itself: its streams, graphs, contexts and forks. */
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "fixture.h"
#include "standin/more_api.h"

enum { LENGTH = 100000 };

static struct {
    DRIVER_FUNCTIONS(DRIVER_MEMBER)
    MORE_DRIVER_FUNCTIONS(DRIVER_MEMBER)
} host;

#define LOOK_UP(name, version, ...)                                                                \
    lookup("cu" #name, (void **)&host.name, version, LOOKUP_LEGACY_STREAM, &found);

static void load_driver(void)
{
    const char *name = getenv("WEFT_CUDA_DRIVER");
    void *library = dlopen(name ? name : "libcuda.so.1", RTLD_NOW);
    cu_result (*lookup)(const char *, void **, int, uint64_t, unsigned *) =
        dlsym(library, "cuGetProcAddress_v2");
    unsigned found;
    DRIVER_FUNCTIONS(LOOK_UP)
    MORE_DRIVER_FUNCTIONS(LOOK_UP)
}

#define assert_cuda(call) assert_int_equal(host.call, 0)

static void enter_primary(void)
{
    cu_context primary;
    assert_cuda(DevicePrimaryCtxRetain(&primary, 0));
    assert_cuda(CtxPushCurrent(primary));
}

static void leave_context(void)
{
    cu_context left;
    assert_cuda(CtxPopCurrent(&left));
}

static void assert_sees_earlier_work(cu_stream native)
{
    enum { SIZE = 1 << 18 };
    weft_stream *wrapped;
    assert_done(weft_stream_wrap(&wrapped, native, nullptr, &error));
    assert_ptr_equal(weft_stream_handle(wrapped), native);
    weft_pipeline *steps = weft_pipeline_create(wrapped);
    weft_view source = garbage(SIZE), copy = garbage(SIZE);
    uint8_t *bytes = noise(SIZE);
    assert_done(weft_stream_wait(stream, &error));
    for (int round = 1; round <= 2; round++) {
        for (int i = 0; i < 200; i++)
            assert_cuda(MemsetD8Async((cu_address)source.data, i < 199 ? 0 : round, SIZE, native));
        assert_ok(weft_finish_into(weft_copy(weft_from(steps, &source)), &copy),
                  weft_message(steps));
        assert_cuda(MemcpyDtoHAsync(bytes, (cu_address)copy.data, SIZE, native));
        assert_cuda(StreamSynchronize(native));
        for (int i = 0; i < SIZE; i++)
            assert_int_equal(bytes[i], round);
        weft_pipeline_reset(steps);
    }
    weft_pipeline_destroy(steps);
    weft_stream_destroy(wrapped);
}

static void work_keeps_the_order_of_the_callers_stream(void **)
{
    cu_stream native;
    enter_primary();
    assert_cuda(StreamCreate(&native, STREAM_NON_BLOCKING));
    assert_sees_earlier_work(native);
    assert_cuda(StreamDestroy(native));
    for (uintptr_t default_stream = 0; default_stream <= 2; default_stream++)
        assert_sees_earlier_work((cu_stream)default_stream);
    leave_context();
}

static void no_context_is_left_current(void **)
{
    weft_stream *wrapped;
    assert_done(weft_stream_wrap(&wrapped, nullptr, nullptr, &error));
    use_stream(wrapped);
    assert_ramp(finished(plus(ramp(10), 1)), 1);
    cu_context current;
    assert_cuda(CtxGetCurrent(&current));
    assert_null(current);
}

static void a_default_stream_is_that_of_the_gpu_named(void **)
{
    weft_stream *wrapped;
    weft_device device = {WEFT_CUDA, 999};
    weft_stream_options options = {.device = &device};
    assert_refused(weft_stream_wrap(&wrapped, nullptr, &options, &error), WEFT_NO_DEVICE,
                   "cuda:999");
    device.index = 0;
    assert_done(weft_stream_wrap(&wrapped, nullptr, &options, &error));
    use_stream(wrapped);
    assert_ramp(finished(plus(ramp(10), 1)), 1);
    cu_context current;
    assert_cuda(CtxGetCurrent(&current));
    assert_null(current);
}

static void a_run_is_captured_and_replayed(void **)
{
    weft_view input = ramp(LENGTH), output = ramp(LENGTH);
    weft_value x = weft_input(pipeline, "x", &input);
    weft_value ones = weft_greater_equal(x, weft_min(x, nullptr));
    weft_value counted = weft_cumsum(ones, &(weft_scan_options){.type = WEFT_I32});
    weft_plan *plan;
    assert_recorded(
        weft_prepare(&(weft_output){weft_add(counted, weft_max(x, nullptr), nullptr)}, 1, &plan));
    size_t size = weft_plan_scratch_size(plan);
    void *scratch = garbage(size).data;
    cu_stream native = weft_stream_handle(stream);
    cu_graph graph;
    cu_graph_exec exec;
    weft_array *array;
    enter_primary();
    assert_false(weft_stream_is_capturing(stream));
    assert_cuda(StreamBeginCapture(native, CAPTURE_MODE_GLOBAL));
    assert_true(weft_stream_is_capturing(stream));
    assert_refused(weft_plan_run(plan, stream, &input, &output, nullptr, 0, &error), WEFT_INVALID,
                   "scratch of your own");
    assert_refused(weft_stream_wait(stream, &error), WEFT_INVALID, "captured");
    assert_unfinished(weft_finish(counted, &array), WEFT_INVALID, "captured");
    assert_done(weft_plan_run(plan, stream, &input, &output, scratch, size, &error));
    assert_cuda(StreamEndCapture(native, &graph));
    assert_cuda(GraphInstantiateWithFlags(&exec, graph, 0));
    assert_ramp(output, 0);
    for (int replay = 0; replay < 3; replay++) {
        assert_cuda(MemsetD8Async((cu_address)scratch, 0x5a, size, native));
        assert_cuda(GraphLaunch(exec, native));
        assert_ramp(output, LENGTH + replay);
        assert_recorded(weft_finish_into(plus(input, 1), &input));
        weft_pipeline_reset(pipeline);
    }
    assert_cuda(GraphExecDestroy(exec));
    assert_cuda(GraphDestroy(graph));
    leave_context();
    weft_plan_destroy(plan);
}

static void a_capture_elsewhere_is_not_disturbed(void **)
{
    cu_stream native;
    cu_graph graph;
    enter_primary();
    assert_cuda(StreamCreate(&native, STREAM_NON_BLOCKING));
    assert_cuda(StreamBeginCapture(native, CAPTURE_MODE_GLOBAL));
    weft_view image = picture(50, 30, 1);
    finished(weft_resize(weft_from(pipeline, &image), 20, 10, nullptr));
    assert_done(weft_stream_wait(stream, &error));
    assert_cuda(StreamEndCapture(native, &graph));
    assert_cuda(GraphDestroy(graph));
    assert_cuda(StreamDestroy(native));
    leave_context();
}

static void memory_of_the_wrong_kind_is_an_error(void **)
{
    weft_view good = ramp(LENGTH), lying = layout_of(good), on_host = good;
    lying.data = noise(LENGTH * sizeof(int32_t));
    on_host.device = (weft_device){WEFT_CPU, 0};
    assert_unfinished(weft_finish_into(plus(lying, 1), &good), WEFT_INVALID,
                      "not memory of cuda:0");
    assert_unfinished(weft_finish_into(plus(good, 1), &lying), WEFT_INVALID,
                      "not memory of cuda:0");
    assert_refused(weft_transfer(stream, &on_host, &good, &error), WEFT_INVALID, "not the host's");
    weft_plan *plan;
    assert_recorded(weft_prepare(&(weft_output){weft_input(pipeline, "x", &good)}, 1, &plan));
    assert_refused(weft_plan_run(plan, stream, &lying, &good, nullptr, 0, &error), WEFT_INVALID,
                   "not memory of cuda:0");
    weft_plan_destroy(plan);
    lying.data = good.data;
    lying.shape[0] = 100 * (int64_t)LENGTH;
    weft_array *array;
    assert_unfinished(weft_finish(weft_sum(plus(lying, 1), nullptr), &array), WEFT_INVALID,
                      "beyond its allocation");
    assert_ramp(good, 0);
}

static void contexts_are_kept_apart(void **state)
{
    weft_view primary_memory = ramp(100), primary_room = ramp(100);
    weft_plan *plan;
    assert_recorded(
        weft_prepare(&(weft_output){weft_input(pipeline, "x", &primary_memory)}, 1, &plan));
    cu_context other;
    assert_cuda(CtxCreate(&other, 0, 0));
    set_up(state);
    weft_array *array;
    assert_unfinished(weft_finish(plus(primary_memory, 1), &array), WEFT_INVALID,
                      "another CUDA context");
    assert_refused(weft_plan_run(plan, stream, &primary_memory, &primary_room, nullptr, 0, &error),
                   WEFT_INVALID, "another CUDA context");
    assert_ramp(finished(plus(ramp(100), 1)), 1);
    weft_plan_destroy(plan);
    assert_int_equal(tear_down(state), 0);
    assert_cuda(CtxDestroy(other));
    set_up(state);
    assert_ramp(finished(plus(ramp(100), 1)), 1);
}

static bool child_is_refused_but_has_the_cpu(weft_view input)
{
    weft_array *array;
    weft_device device;
    weft_stream *cpu;
    if (weft_finish(plus(input, 1), &array) != WEFT_NO_DEVICE ||
        !strstr(weft_message(pipeline), "forked") || weft_device_named("auto", &device, nullptr) ||
        device.kind != WEFT_CPU || weft_stream_create(&cpu, device, nullptr, nullptr))
        return false;
    use_stream(cpu);
    return !weft_finish(weft_arange(pipeline, WEFT_I32, 9), &array) &&
           ((int32_t *)weft_array_view(array)->data)[8] == 8;
}

static void a_forked_child_is_refused(void **)
{
    weft_view input = ramp(100);
    int status = -1;
    pid_t child = fork();
    if (!child)
        _exit(!child_is_refused_but_has_the_cpu(input));
    waitpid(child, &status, 0);
    assert_int_equal(status, 0);
    assert_ramp(finished(plus(input, 1)), 1);
}

int main(void)
{
    test_device();
    load_driver();
    const struct CMUnitTest tests[] = {
        RUNTIME_TEST(no_context_is_left_current),
        RUNTIME_TEST(a_default_stream_is_that_of_the_gpu_named),
        RUNTIME_TEST(work_keeps_the_order_of_the_callers_stream),
        RUNTIME_TEST(a_run_is_captured_and_replayed),
        RUNTIME_TEST(a_capture_elsewhere_is_not_disturbed),
        RUNTIME_TEST(memory_of_the_wrong_kind_is_an_error),
        RUNTIME_TEST(contexts_are_kept_apart),
        RUNTIME_TEST(a_forked_child_is_refused),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
