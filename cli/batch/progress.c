#include "batch/progress.h"

#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "host.h"
#include "json.h"
#include "problem.h"

enum { BAR_WIDTH = 24, DEFAULT_COLUMNS = 80 };
static const double SECONDS_BETWEEN_DRAWS = 0.1;

static void draw(struct progress *progress)
{
    static const char full[] = "########################", empty[] = "........................";
    size_t total = progress->files->count, worked = progress->finished - progress->skipped;
    int filled = (int)(progress->finished * BAR_WIDTH / total);
    char line[160];
    int used = snprintf(line, sizeof line, "[%.*s%.*s] %zu/%zu", filled, full, BAR_WIDTH - filled,
                        empty, progress->finished, total);
    progress->drawn = seconds_now();
    if (worked > 0) {
        double rate = (double)worked / (progress->drawn - progress->started);
        long left = (long)((double)(total - progress->finished) / rate + 0.5);
        used += snprintf(line + used, sizeof line - (size_t)used, ", %.1f a second, %ld:%02ld left",
                         rate, left / 60, left % 60);
    }
    if (progress->failed > 0)
        snprintf(line + used, sizeof line - (size_t)used, ", %zu failed", progress->failed);
    /* A line that wraps could not be drawn over. */
    struct winsize window = {};
    ioctl(STDERR_FILENO, TIOCGWINSZ, &window);
    fprintf(stderr, "\r%.*s\033[K", (window.ws_col ? window.ws_col : DEFAULT_COLUMNS) - 1, line);
    progress->bar_shown = true;
}

void progress_clear(struct progress *progress)
{
    if (progress->bar_shown)
        fputs("\r\033[K", stderr);
    progress->bar_shown = false;
}

void progress_start(struct progress *progress, struct batch_files *files)
{
    *progress =
        (struct progress){files, .on_terminal = isatty(STDERR_FILENO), .started = seconds_now()};
    if (progress->on_terminal)
        draw(progress);
}

static void print_problem(const char *lead, const struct batch_file *file)
{
    char *naming = formatted("cannot read %s: ", file->path);
    const char *cause = file->problem;
    if (naming && strncmp(cause, naming, strlen(naming)) == 0)
        cause += strlen(naming);
    free(naming);
    fprintf(stderr, "%s%s: %.*s\n", lead, file->path, (int)strcspn(cause, "\n"), cause);
}

static void print_in_order(struct progress *progress)
{
    const struct batch_files *files = progress->files;
    for (; progress->reported < files->count; progress->reported++) {
        struct batch_file *file = &files->items[progress->reported];
        if (!file->finished)
            return;
        if (!file->printed || !*file->printed || file->problem)
            continue;
        if (isatty(STDOUT_FILENO))
            progress_clear(progress);
        fputs("{\"file\": ", stdout);
        json_print_text(file->path, stdout);
        printf(", \"outputs\": %s}\n", file->printed);
        fflush(stdout);
        free(file->printed);
        file->printed = nullptr;
    }
}

bool progress_finish(struct progress *progress, struct batch_file *file)
{
    file->finished = true;
    progress->finished++;
    progress->skipped += file->skipped;
    progress->failed += file->problem != nullptr;
    /* Whoever is watching may want to stop now. */
    if (file->problem && progress->on_terminal && progress->failed == 1) {
        progress_clear(progress);
        print_problem("weft: first failure: ", file);
    }
    print_in_order(progress);
    if (progress->on_terminal &&
        (!progress->bar_shown || seconds_now() - progress->drawn > SECONDS_BETWEEN_DRAWS))
        draw(progress);
    return !ferror(stdout);
}

static const char *plural(size_t count)
{
    return count == 1 ? "" : "s";
}

void progress_summarise(const struct progress *progress, const weft_counters *counters)
{
    const struct batch_files *files = progress->files;
    size_t done = progress->finished - progress->failed - progress->skipped;
    if (files->other_files)
        fprintf(stderr, "weft: left out %zu file%s not named as an image or .npy\n",
                files->other_files, plural(files->other_files));
    if (files->other_folders)
        fprintf(stderr, "weft: left out %zu subfolder%s; -r enters all but links\n",
                files->other_folders, plural(files->other_folders));
    if (progress->skipped)
        fprintf(stderr, "weft: skipped %zu file%s whose outputs exist\n", progress->skipped,
                plural(progress->skipped));
    if (progress->on_terminal || counters)
        fprintf(stderr, "weft: %zu file%s done in %.2f s\n", done, plural(done),
                seconds_now() - progress->started);
    if (counters)
        fprintf(stderr, "weft: plans made %lld, kernels compiled %lld, kernels launched %lld\n",
                (long long)counters->plans_made, (long long)counters->kernels_compiled,
                (long long)counters->kernels_launched);
    if (progress->failed)
        report(EXIT_WORK_FAILED, "%zu of %zu file%s failed:", progress->failed, files->count,
               plural(files->count));
    for (size_t i = 0; i < files->count; i++)
        if (files->items[i].problem)
            print_problem("  ", &files->items[i]);
}
