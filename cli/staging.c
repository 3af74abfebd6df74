#include "staging.h"

#include <errno.h>
#include <libgen.h>
#include <pthread.h>
#include <search.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/queue.h>
#include <sys/stat.h>
#include <unistd.h>

#include "problem.h"

struct staged_file {
    char *path, *target; /* as given, and resolved */
    char *temporary;     /* NULL unless it exists, and the file is among `temporaries` */
    FILE *stream;
    mode_t mode;
    bool replaces;
    struct staged_file *next;
    LIST_ENTRY(staged_file) link;
};

struct protected_file {
    dev_t device;
    ino_t inode;
    enum role { INPUT, REPLACEABLE_INPUT, OUTPUT } role;
};

/* Held from a check to its change of a folder, so that no thread or signal comes between. */
static pthread_mutex_t lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
static LIST_HEAD(, staged_file) temporaries;
static void *protected_files;
static sigset_t endings;
static mode_t new_file_mode;

static void *await_ending(void *unused)
{
    int number;
    sigwait(&endings, &number);
    pthread_mutex_lock(&lock);
    for (struct staged_file *file = LIST_FIRST(&temporaries); file; file = LIST_NEXT(file, link))
        unlink(file->temporary);
    pthread_sigmask(SIG_UNBLOCK, &endings, nullptr);
    raise(number);
    /* The first process of a container outlives a signal that it has no handler for. */
    _exit(128 + number);
    return unused;
}

bool staging_start(void)
{
    mode_t mask = umask(0);
    umask(mask);
    new_file_mode = DEFFILEMODE & ~mask;
    /* A write beyond the limit on file size then fails as any other does. */
    signal(SIGXFSZ, SIG_IGN);

    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP};
    struct sigaction before;
    sigemptyset(&endings);
    for (int i = 0; i < COUNT_OF(numbers); i++)
        if (sigaction(numbers[i], nullptr, &before) == 0 && before.sa_handler == SIG_DFL)
            sigaddset(&endings, numbers[i]);
    pthread_sigmask(SIG_BLOCK, &endings, nullptr);
    pthread_t thread;
    int problem = pthread_create(&thread, nullptr, await_ending, nullptr);
    return !problem || work_failed("cannot start a thread: %s", strerror(problem));
}

static int compare_files(const void *first, const void *second)
{
    const struct protected_file *a = first, *b = second;
    if (a->device != b->device)
        return a->device < b->device ? -1 : 1;
    return (a->inode > b->inode) - (a->inode < b->inode);
}

static bool protect(const char *path, enum role role)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return true;
    struct protected_file *file = allocate(1, sizeof *file);
    if (!file)
        return false;
    *file = (struct protected_file){status.st_dev, status.st_ino, role};
    pthread_mutex_lock(&lock);
    struct protected_file **found = tsearch(file, &protected_files, compare_files);
    if (found && role == OUTPUT) /* it may have the number of an input that was replaced */
        (*found)->role = OUTPUT;
    if (!found || *found != file)
        free(file);
    pthread_mutex_unlock(&lock);
    return found || work_failed("out of memory");
}

bool staging_protect(const char *path, bool replaceable)
{
    return protect(path, replaceable ? REPLACEABLE_INPUT : INPUT);
}

static bool cannot_write(const char *path)
{
    return work_failed("cannot write %s: %s", path, strerror(errno));
}

char *staging_resolve(const char *path)
{
    char *target = realpath(path, nullptr);
    if (target || errno != ENOENT || strcmp(path, ".") == 0)
        return target;
    char *above = strdup(path), *last = strdup(path);
    char *folder = above && last ? staging_resolve(dirname(above)) : nullptr;
    const char *name = folder ? basename(last) : nullptr;
    if (folder && strcmp(name, ".") == 0)
        target = strdup(folder);
    else if (folder && strcmp(name, "..") == 0)
        target = strdup(dirname(folder));
    else if (folder && asprintf(&target, "%s/%s", folder[1] ? folder : "", name) < 0)
        target = nullptr;
    free(folder);
    free(above);
    free(last);
    return target;
}

static bool is_same_file(const char *path, const struct stat *other)
{
    struct stat status;
    return path && stat(path, &status) == 0 && status.st_dev == other->st_dev &&
           status.st_ino == other->st_ino;
}

bool staging_allows(const struct staging *staging, const char *path, const char *target, bool *kept)
{
    struct stat status;
    *kept = false;
    if (stat(target, &status) != 0)
        return true;
    struct protected_file key = {status.st_dev, status.st_ino};
    pthread_mutex_lock(&lock);
    struct protected_file **found = tfind(&key, &protected_files, compare_files);
    key.role = found ? (*found)->role : INPUT;
    pthread_mutex_unlock(&lock);
    if (key.role == REPLACEABLE_INPUT && is_same_file(staging->replaceable_input, &status))
        return true;
    if (key.role == OUTPUT)
        return wrong_use("two outputs would be saved as %s", path);
    if (found)
        return wrong_use("saving %s would replace an input; save it elsewhere%s", path,
                         key.role == INPUT || staging->replaceable_input
                             ? ""
                             : ", or add --replace-inputs to let each file replace itself");
    *kept = staging->policy == KEEP_EXISTING;
    return staging->policy != REFUSE_EXISTING ||
           wrong_use("%s exists; add --overwrite to replace such files, or --skip-existing to keep "
                     "them",
                     path);
}

/* Rules out, before any work, what would make the rename fail or replace the wrong thing. */
static bool check_target(const struct staging *staging, struct staged_file *file)
{
    for (const struct staged_file *other = file->next; other; other = other->next)
        if (strcmp(other->target, file->target) == 0)
            return wrong_use("two outputs would be saved as %s", file->path);
    struct stat status;
    bool kept;
    file->mode = new_file_mode;
    if (stat(file->target, &status) != 0)
        return errno == ENOENT || cannot_write(file->path);
    file->mode = status.st_mode & ACCESSPERMS;
    file->replaces = true;
    if (!S_ISREG(status.st_mode))
        return work_failed("cannot write %s: it exists and is not a regular file", file->path);
    return staging_allows(staging, file->path, file->target, &kept) &&
           (kept || access(file->target, W_OK) == 0 || cannot_write(file->path));
}

static bool make_folders(char *path)
{
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        bool exists = mkdir(path, ACCESSPERMS) == 0 || errno == EEXIST;
        *slash = '/';
        if (!exists)
            return false;
    }
    return true;
}

static bool create_temporary(struct staged_file *file)
{
    int folder_length = (int)(strrchr(file->target, '/') - file->target);
    char *temporary = formatted("%.*s/.weft-XXXXXX", folder_length, file->target);
    if (!temporary)
        return false;
    pthread_mutex_lock(&lock);
    int descriptor = mkstemp(temporary);
    if (descriptor >= 0) {
        file->temporary = temporary;
        LIST_INSERT_HEAD(&temporaries, file, link);
    }
    pthread_mutex_unlock(&lock);
    file->stream = descriptor < 0 ? nullptr : fdopen(descriptor, "wb");
    if (file->stream)
        return true;
    cannot_write(file->path);
    if (descriptor < 0)
        free(temporary);
    else
        close(descriptor);
    return false;
}

FILE *staging_add(struct staging *staging, const char *path)
{
    struct staged_file *file = allocate(1, sizeof *file);
    if (!file)
        return nullptr;
    *file = (struct staged_file){formatted("%s", path), .next = staging->files};
    staging->files = file;
    file->target = staging_resolve(path);
    bool ready = file->path && (file->target || cannot_write(path)) &&
                 check_target(staging, file) &&
                 (!staging->makes_folders || make_folders(file->target) || cannot_write(path));
    return ready && create_temporary(file) ? file->stream : nullptr;
}

static void forget_temporary(struct staged_file *file)
{
    LIST_REMOVE(file, link);
    free(file->temporary);
    file->temporary = nullptr;
}

/* Another thread may have saved a file of that name meanwhile. */
static bool rename_all(const struct staging *staging)
{
    bool kept;
    for (const struct staged_file *file = staging->files; file; file = file->next)
        if (!staging_allows(staging, file->path, file->target, &kept))
            return false;
    for (struct staged_file *file = staging->files; file; file = file->next) {
        /* Again, for file systems where two spellings name one file. */
        if (!staging_allows(staging, file->path, file->target, &kept))
            return false;
        if (kept)
            continue;
        if (rename(file->temporary, file->target) != 0)
            return work_failed("cannot replace %s: %s", file->path, strerror(errno));
        forget_temporary(file);
        if (!protect(file->target, OUTPUT))
            return false;
    }
    return true;
}

bool staging_commit(struct staging *staging)
{
    for (const struct staged_file *file = staging->files; file; file = file->next) {
        /* Some file systems have no permissions, which is no reason to lose the result. */
        fchmod(fileno(file->stream), file->mode);
        /* An old file must not go before the new one is on the disk. */
        if (ferror(file->stream) || fflush(file->stream) != 0 ||
            (file->replaces && fsync(fileno(file->stream)) != 0))
            return cannot_write(file->path);
    }
    pthread_mutex_lock(&lock);
    bool done = rename_all(staging);
    pthread_mutex_unlock(&lock);
    return done;
}

void staging_discard(struct staging *staging)
{
    while (staging->files) {
        struct staged_file *file = staging->files;
        staging->files = file->next;
        if (file->temporary) {
            pthread_mutex_lock(&lock);
            unlink(file->temporary);
            forget_temporary(file);
            pthread_mutex_unlock(&lock);
        }
        if (file->stream)
            fclose(file->stream);
        free(file->path);
        free(file->target);
        free(file);
    }
}
