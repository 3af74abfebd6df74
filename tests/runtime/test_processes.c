/* What one process leaves for the next in the kernel cache, and processes that lack a part of CUDA.
 * Given a length and a constant, this program is the child: it adds them up and prints a report. */
#include <glob.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "fixture.h"

static const char *program_path;
static char folder[64];

static int is_nvrtc(struct dl_phdr_info *library, size_t, void *)
{
    return strstr(library->dlpi_name, "nvrtc") != nullptr;
}

static int be_child(int64_t length, int64_t constant)
{
    weft_device best;
    weft_stream *own;
    weft_array *sum;
    int64_t total = 0;
    weft_device_named("auto", &best, nullptr);
    printf("auto is %s; ", best.kind == WEFT_CPU ? "cpu" : "cuda");
    if (weft_stream_create(&own, (weft_device){WEFT_CUDA, 0}, nullptr, &error))
        return printf("%s", error.message) < 0;
    use_stream(own);
    weft_value x =
        weft_add(weft_arange(pipeline, WEFT_I64, length), weft_integer(constant), nullptr);
    if (weft_finish(weft_sum(x, nullptr), &sum))
        return printf("%s", weft_message(pipeline)) < 0;
    weft_download(kept(sum), &(weft_view){&total, .type = WEFT_I64}, nullptr);
    weft_counters counters = weft_stream_counters(stream);
    printf("%s, compiled %d, loaded %d, NVRTC %s",
           total == length * (length - 1) / 2 + length * constant ? "right" : "wrong",
           (int)counters.kernels_compiled, (int)counters.kernels_loaded,
           dl_iterate_phdr(is_nvrtc, nullptr) ? "opened" : "unopened");
    return tear_down(nullptr);
}

static FILE *start_child(const char *settings, int length, int constant)
{
    char command[4096];
    snprintf(command, sizeof command, "WEFT_CACHE_DIR=%s %s '%s' %d %d", folder, settings,
             program_path, length, constant);
    FILE *child = popen(command, "r");
    assert_non_null(child);
    return child;
}

static void assert_reports(FILE *child, const char *words)
{
    char report[1024] = {};
    assert_true(fread(report, 1, sizeof report - 1, child) > 0);
    assert_int_equal(pclose(child), 0);
    if (!strstr(report, words))
        fail_msg("expected '%s', got '%s'", words, report);
}

static void assert_child(const char *settings, const char *words)
{
    assert_reports(start_child(settings, 5000, 3), words);
}

static const char compiled[] = "auto is cuda; right, compiled 1, loaded 0";
static const char loaded[] = "auto is cuda; right, compiled 0, loaded 1, NVRTC unopened";

/* Gives how many there were. */
static size_t for_entries(void (*visit)(const char *path))
{
    char pattern[sizeof folder + 2];
    glob_t found = {};
    snprintf(pattern, sizeof pattern, "%s/*", folder);
    glob(pattern, 0, nullptr, &found);
    size_t count = found.gl_pathc;
    for (size_t i = 0; i < count; i++)
        visit(found.gl_pathv[i]);
    globfree(&found);
    return count;
}

static void remove_entry(const char *path)
{
    assert_int_equal(remove(path), 0);
}

static void truncate_entry(const char *path)
{
    struct stat file;
    assert_int_equal(stat(path, &file), 0);
    assert_int_equal(truncate(path, file.st_size / 2), 0);
}

static void flip_a_bit(const char *path)
{
    FILE *file = fopen(path, "r+b");
    assert_non_null(file);
    fseek(file, -40, SEEK_END);
    int byte = fgetc(file);
    fseek(file, -40, SEEK_END);
    fputc(byte ^ 1, file);
    fclose(file);
}

static int make_folder(void **)
{
    snprintf(folder, sizeof folder, "%s", "kernel-cache-XXXXXX");
    return mkdtemp(folder) == nullptr;
}

static int remove_folder(void **)
{
    chmod(folder, S_IRWXU);
    for_entries(remove_entry);
    return rmdir(folder);
}

static void a_second_process_size_or_constant_compiles_nothing(void **)
{
    assert_child("", compiled);
    assert_child("", loaded);
    assert_reports(start_child("", 6123, 3), loaded);
    assert_reports(start_child("", 5000, -77), loaded);
}

static void eight_processes_share_an_empty_cache(void **)
{
    FILE *children[8];
    for (int i = 0; i < 8; i++)
        children[i] = start_child("", 5000, i + 2);
    for (int i = 0; i < 8; i++)
        assert_reports(children[i], "right");
    assert_child("", loaded);
    /* The kernel and the note of where NVRTC is: no draft is left. */
    assert_int_equal(for_entries(remove_entry), 2);
}

static void damaged_entries_are_replaced(void **)
{
    assert_child("", compiled);
    for_entries(truncate_entry);
    assert_child("", compiled);
    for_entries(flip_a_bit);
    assert_child("", compiled);
    assert_child("", loaded);
}

static void a_cache_that_cannot_be_written_is_only_read(void **)
{
    assert_child("WEFT_CACHE_DIR=/dev/null/cache", compiled);
    assert_int_equal(chmod(folder, S_IRUSR | S_IXUSR), 0);
    assert_child("", compiled);
    assert_int_equal(chmod(folder, S_IRWXU), 0);
    assert_child("", "right");
    assert_int_equal(chmod(folder, S_IRUSR | S_IXUSR), 0);
    assert_child("", loaded);
}

static void each_missing_part_has_its_own_message(void **)
{
    assert_child("WEFT_CUDA_DRIVER=./absent.so",
                 "auto is cpu; no GPU: the NVIDIA driver is not installed");
    assert_child("CUDA_VISIBLE_DEVICES=-1", "auto is cpu; no GPU: the NVIDIA driver is installed");
    assert_child("WEFT_NVRTC=./absent.so", "auto is cpu; finish: there is a GPU, but no NVRTC");
}

#define CACHE_TEST(name) cmocka_unit_test_setup_teardown(name, make_folder, remove_folder)

int main(int count, char **arguments)
{
    if (count == 3)
        return be_child(strtol(arguments[1], nullptr, 10), strtol(arguments[2], nullptr, 10));
    test_device();
    program_path = arguments[0];
    const struct CMUnitTest tests[] = {
        CACHE_TEST(a_second_process_size_or_constant_compiles_nothing),
        CACHE_TEST(eight_processes_share_an_empty_cache),
        CACHE_TEST(damaged_entries_are_replaced),
        CACHE_TEST(a_cache_that_cannot_be_written_is_only_read),
        CACHE_TEST(each_missing_part_has_its_own_message),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
