/* weft batch: one program over many files. Each worker takes a file through decoding, work and
 * encoding, so the three overlap, and share the processors in whatever ratio the files need. Plans
 * come from the library's cache, which the workers share. */
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include "batch/outputs.h"
#include "batch/progress.h"
#include "commands.h"
#include "host.h"
#include "input.h"
#include "problem.h"
#include "results.h"

struct batch {
    const struct options *options;
    struct task task;
    struct batch_files files;
    weft_view raw_layout;
    char *program_fault; /* what recording says whatever the input is; or NULL */

    pthread_mutex_t lock; /* for the rest */
    struct progress progress;
    size_t next;
    bool stopped;
    char *fatal; /* why, if the command line is at fault */
};

struct worker {
    struct batch *batch;
    struct job job;
    pthread_t thread;
};

static bool read_file(const struct batch *batch, const struct batch_file *file, weft_view *array)
{
    if (file->unreadable)
        return work_failed("%s", strerror(file->unreadable));
    if (!batch->options->raw)
        return input_read_file(array, file->path, batch->options->max_pixels);
    *array = batch->raw_layout;
    return input_read_raw(array, file->path);
}

static bool deliver(struct worker *worker, struct batch_file *file)
{
    const struct options *options = worker->batch->options;
    struct staging staging = staging_for(options, file);
    struct bindings paths;
    size_t size;
    FILE *out = open_memstream(&file->printed, &size);
    if (!out)
        return work_failed("out of memory");
    bool done = outputs_name(&paths, options, file) &&
                results_deliver(&worker->job, &paths, &staging, out, true);
    outputs_free(&paths);
    bool lost = ferror(out);
    return fclose(out) == 0 && !lost ? done : work_failed("out of memory");
}

/* Leaves any failure as the file's problem. False when no other file could do better. */
static bool process(struct worker *worker, struct batch_file *file)
{
    const struct batch *batch = worker->batch;
    weft_view array = {};
    bool fatal = false;
    divert_reports(&file->problem);
    if (read_file(batch, file, &array)) {
        if (!job_record(&worker->job, &array))
            fatal = names_equal(file->problem, batch->program_fault);
        else if (!results_check_names(&worker->job, &batch->options->outputs))
            fatal = true;
        else
            deliver(worker, file);
    }
    divert_reports(nullptr);
    free(array.data);
    return !fatal;
}

static void *work(void *argument)
{
    struct worker *worker = argument;
    struct batch *batch = worker->batch;
    pthread_mutex_lock(&batch->lock);
    while (!batch->stopped && batch->next < batch->files.count) {
        struct batch_file *file = &batch->files.items[batch->next++];
        pthread_mutex_unlock(&batch->lock);
        bool goes_on = file->skipped || process(worker, file);
        pthread_mutex_lock(&batch->lock);
        if (!goes_on)
            batch->fatal = file->problem;
        if (!goes_on || !progress_finish(&batch->progress, file))
            batch->stopped = true;
    }
    pthread_mutex_unlock(&batch->lock);
    return nullptr;
}

/* The message from recording on made-up input; NULL if that works. */
static char *fault_on(const struct task *task, weft_type type, int rank, const int64_t *shape)
{
    struct task dry = *task;
    dry.runs = false;
    dry.device = (weft_device){WEFT_CPU, 0};
    struct job job;
    weft_view layout;
    char *fault = nullptr;
    host_layout(&layout, type, rank, shape);
    divert_reports(&fault);
    if (job_open(&job, &dry, 0))
        job_record(&job, &layout);
    divert_reports(nullptr);
    job_close(&job);
    return fault;
}

/* A program may suit some files and not others. But if inputs that have nothing in common get the
 * same complaint, and a real file then gets it too, it is the program's. */
static char *find_program_fault(const struct task *task)
{
    char *first = fault_on(task, WEFT_U8, 3, (int64_t[]){10007, 10009, 3});
    char *second = fault_on(task, WEFT_F32, 4, (int64_t[]){2, 9973, 9967, 4});
    bool same = names_equal(first, second);
    free(second);
    if (same)
        return first;
    free(first);
    return nullptr;
}

static void run_workers(struct batch *batch, struct worker *workers, int count)
{
    progress_start(&batch->progress, &batch->files);
    int started = 1;
    while (started < count &&
           pthread_create(&workers[started].thread, nullptr, work, &workers[started]) == 0)
        started++;
    work(workers);
    weft_counters total = {};
    for (int i = 0; i < started; i++) {
        if (i > 0)
            pthread_join(workers[i].thread, nullptr);
        weft_counters counters = weft_stream_counters(workers[i].job.stream);
        total.plans_made += counters.plans_made;
        total.kernels_compiled += counters.kernels_compiled;
        total.kernels_launched += counters.kernels_launched;
    }
    progress_clear(&batch->progress);
    if (!batch->fatal)
        progress_summarise(&batch->progress, batch->options->stats ? &total : nullptr);
    else if (strstr(batch->fatal, "NAME=FILE"))
        report(EXIT_WRONG_USE, "%s\nTo give the batch's files a name, add --as NAME.",
               batch->fatal);
    else
        report(EXIT_WRONG_USE, "%s", batch->fatal);
}

static bool run_files(struct batch *batch)
{
    const struct options *options = batch->options;
    weft_device_info cpu = {.processors = 1};
    weft_device_describe((weft_device){WEFT_CPU, 0}, &cpu, nullptr);
    int processors = options->threads ? (int)options->threads : cpu.processors;
    /* The extra worker has a processor whenever another waits for the disk or the GPU. */
    int count = options->jobs ? (int)options->jobs : processors + 1;
    if ((size_t)count > batch->files.count)
        count = (int)batch->files.count;
    struct worker *workers = allocate((size_t)count, sizeof *workers);
    bool done = workers;
    for (int i = 0; done && i < count; i++) {
        workers[i].batch = batch;
        done = job_open(&workers[i].job, &batch->task, processors > count ? processors / count : 1);
    }
    if (done)
        run_workers(batch, workers, count);
    for (int i = 0; workers && i < count; i++)
        job_close(&workers[i].job);
    free(workers);
    return done;
}

/* Lists the files, and leaves in `inputs` those that all files share, then the one that varies. */
static bool sort_inputs(struct batch *batch, struct bindings *inputs)
{
    const struct options *options = batch->options;
    const char *name = options->as;
    int sources = 0;
    for (int i = 0; i < options->inputs.count; i++) {
        const struct binding *input = &options->inputs.items[i];
        if (input->name && !is_folder(input->text)) {
            inputs->items[inputs->count++] = *input;
            if (!staging_protect(input->text, false))
                return false;
            continue;
        }
        const char *own_name = input->name ? input->name : options->as;
        if ((sources++ > 0 || options->as) && !names_equal(own_name, name))
            return wrong_use("only one input may vary, but %s would be a second", input->text);
        name = own_name;
        if (!files_add(&batch->files, input->text, options))
            return false;
    }
    inputs->items[inputs->count++] = (struct binding){(char *)name};
    if (sources == 0)
        return wrong_use("batch needs files or a folder; to give them a name, write NAME=FOLDER or "
                         "--as NAME FILE...");
    return batch->files.count > 0 || work_failed("found no images or .npy files%s",
                                                 batch->files.other_folders && !options->recursive
                                                     ? "; -r looks in subfolders too"
                                                     : "");
}

bool run_batch(const struct options *options)
{
    struct batch batch = {options, .lock = PTHREAD_MUTEX_INITIALIZER};
    struct bindings inputs = {allocate((size_t)options->inputs.count + 1, sizeof *inputs.items)};
    const char *program = options->bundle ? options->bundle : options->program_file;
    /* A reader that leaves early must not end the command between a write and its rename. */
    signal(SIGPIPE, SIG_IGN);
    bool done = inputs.items && (!options->raw || input_layout(&batch.raw_layout, options->raw)) &&
                (!program || staging_protect(program, false)) && sort_inputs(&batch, &inputs) &&
                outputs_check(options, &batch.files) && task_open(&batch.task, options, &inputs);
    if (done) {
        batch.program_fault = find_program_fault(&batch.task);
        done = run_files(&batch);
    }
    free(batch.program_fault);
    task_close(&batch.task);
    files_free(&batch.files);
    free(inputs.items);
    return done;
}
