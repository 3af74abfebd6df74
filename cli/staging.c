#include "staging.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "problem.h"

struct staged_file {
    char *target, *temporary;
    FILE *stream;
    mode_t mode;
    struct staged_file *next;
};

static struct staged_file *volatile staged_files;

static void remove_and_end(int signal_number)
{
    for (const struct staged_file *file = staged_files; file; file = file->next)
        unlink(file->temporary);
    raise(signal_number);
}

static void watch_signals(void)
{
    static const int endings[] = {SIGINT, SIGTERM, SIGHUP};
    struct sigaction before, action = {.sa_handler = remove_and_end, .sa_flags = SA_RESETHAND};
    for (int i = 0; i < COUNT_OF(endings); i++)
        if (sigaction(endings[i], NULL, &before) == 0 && before.sa_handler == SIG_DFL)
            sigaction(endings[i], &action, NULL);
    /* A write beyond the limit on file size then fails as any other does. */
    signal(SIGXFSZ, SIG_IGN);
}

/* The absolute path, through links, of a file that may not exist yet. */
static char *resolved(const char *path)
{
    char *target = realpath(path, NULL);
    if (target || errno != ENOENT)
        return target;
    const char *slash = strrchr(path, '/');
    const char *name = slash ? slash + 1 : path;
    char *given_folder = formatted("%.*s.", (int)(name - path), path);
    char *folder = given_folder ? realpath(given_folder, NULL) : NULL;
    target = folder ? formatted("%s/%s", folder, name) : NULL;
    free(given_folder);
    free(folder);
    return target;
}

/* Rules out, before any work, what would make the rename fail or replace the wrong thing. */
static bool check_target(struct staged_file *file, const char *path)
{
    for (const struct staged_file *other = staged_files; other; other = other->next)
        if (strcmp(other->target, file->target) == 0)
            return wrong_use("two outputs would be saved as %s", path);
    struct stat status;
    if (stat(file->target, &status) != 0) {
        mode_t mask = umask(0);
        umask(mask);
        file->mode = DEFFILEMODE & ~mask;
        return errno == ENOENT || work_failed("cannot write %s: %s", path, strerror(errno));
    }
    file->mode = status.st_mode & ACCESSPERMS;
    if (!S_ISREG(status.st_mode))
        return work_failed("cannot write %s: it exists and is not a regular file", path);
    return access(file->target, W_OK) == 0 ||
           work_failed("cannot write %s: %s", path, strerror(errno));
}

static bool create_temporary(struct staged_file *file, const char *path)
{
    int folder_length = (int)(strrchr(file->target, '/') - file->target);
    file->temporary = formatted("%.*s/.weft-XXXXXX", folder_length, file->target);
    if (!file->temporary)
        return false;
    int descriptor = mkstemp(file->temporary);
    file->stream = descriptor < 0 ? NULL : fdopen(descriptor, "wb");
    if (file->stream)
        return true;
    report(EXIT_WORK_FAILED, "cannot write %s: %s", path, strerror(errno));
    if (descriptor >= 0) {
        unlink(file->temporary);
        close(descriptor);
    }
    return false;
}

static void free_file(struct staged_file *file)
{
    free(file->target);
    free(file->temporary);
    free(file);
}

FILE *staging_add(const char *path)
{
    struct staged_file *file = allocate(1, sizeof *file);
    if (!file)
        return NULL;
    watch_signals();
    file->target = resolved(path);
    if (!file->target)
        report(EXIT_WORK_FAILED, "cannot write %s: %s", path, strerror(errno));
    if (!file->target || !check_target(file, path) || !create_temporary(file, path)) {
        free_file(file);
        return NULL;
    }
    file->next = staged_files;
    staged_files = file;
    return file->stream;
}

bool staging_commit(void)
{
    for (const struct staged_file *file = staged_files; file; file = file->next) {
        /* Some file systems have no permissions, which is no reason to lose the result. */
        fchmod(fileno(file->stream), file->mode);
        if (fsync(fileno(file->stream)) != 0)
            return work_failed("cannot write %s: %s", file->target, strerror(errno));
    }
    for (const struct staged_file *file = staged_files; file; file = file->next)
        if (rename(file->temporary, file->target) != 0)
            return work_failed("cannot replace %s: %s", file->target, strerror(errno));
    return true;
}

void staging_discard(void)
{
    while (staged_files) {
        struct staged_file *file = staged_files;
        unlink(file->temporary);
        staged_files = file->next;
        fclose(file->stream);
        free_file(file);
    }
}
