/* A stand-in for NVRTC: builds a kernel for the host, as a shared object. */
#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "files.h"
#include "module.h"

#define EXPORTED [[gnu::visibility("default")]]

enum { OUT_OF_MEMORY = 1, COMPILATION_FAILED = 6 };

/* A folder that holds the source, the headers, and then the log and the shared object. */
struct program {
    char folder[TEMPORARY_PATH_SIZE];
};

struct path {
    char text[PATH_MAX];
};

static struct path path_in(const struct program *program, const char *name)
{
    struct path path;
    snprintf(path.text, sizeof path.text, "%s/%s", program->folder, name);
    return path;
}

/* __shared__ stands for static here, which cannot be said twice. */
static void put_source(const char *text, FILE *file)
{
    for (const char *twice; (twice = strstr(text, "static __shared__"));) {
        fwrite(text, 1, (size_t)(twice - text), file);
        text = twice + strlen("static ");
    }
    fputs(text, file);
}

static bool write_source(const struct program *program, const char *name, const char *text,
                         const char *ending)
{
    struct path path = path_in(program, name);
    char *slash = path.text + strlen(program->folder);
    while ((slash = strchr(slash + 1, '/'))) {
        *slash = '\0';
        mkdir(path.text, S_IRWXU);
        *slash = '/';
    }
    FILE *file = fopen(path.text, "we");
    if (!file)
        return false;
    put_source(text, file);
    fputs(ending, file);
    return fclose(file) == 0;
}

static size_t size_of(const struct program *program, const char *name)
{
    struct stat file;
    return stat(path_in(program, name).text, &file) ? 0 : (size_t)file.st_size;
}

static unsigned read_whole(const struct program *program, const char *name, char *bytes)
{
    size_t size = size_of(program, name);
    FILE *file = fopen(path_in(program, name).text, "rbe");
    if (!file)
        return COMPILATION_FAILED;
    bool complete = fread(bytes, 1, size, file) == size;
    fclose(file);
    return complete ? 0 : COMPILATION_FAILED;
}

static int remove_entry(const char *path, const struct stat *, int, struct FTW *)
{
    return remove(path);
}

EXPORTED unsigned nvrtcVersion(int *major, int *minor)
{
    *major = 13;
    *minor = 0;
    return 0;
}

EXPORTED unsigned nvrtcGetNumSupportedArchs(int *count)
{
    *count = 2;
    return 0;
}

EXPORTED unsigned nvrtcGetSupportedArchs(int *architectures)
{
    architectures[0] = 80;
    architectures[1] = 90;
    return 0;
}

EXPORTED unsigned nvrtcDestroyProgram(void **handle)
{
    struct program *program = *handle;
    nftw(program->folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    free(program);
    return 0;
}

EXPORTED unsigned nvrtcCreateProgram(void **handle, const char *source, const char *,
                                     int header_count, const char *const *headers,
                                     const char *const *header_names)
{
    struct program *program = malloc(sizeof *program);
    if (program)
        temporary_pattern(program->folder);
    if (!program || !mkdtemp(program->folder)) {
        free(program);
        return OUT_OF_MEMORY;
    }
    *handle = program;
    bool written = write_source(program, "stage.cu", source, "\n#include \"entry.hpp\"\n");
    for (int i = 0; i < header_count && written; i++)
        written = write_source(program, header_names[i], headers[i], "");
    if (!written)
        nvrtcDestroyProgram(handle);
    return written ? 0 : OUT_OF_MEMORY;
}

EXPORTED unsigned nvrtcCompileProgram(void *handle, int, const char *const *)
{
    const struct program *program = handle;
    char *command[] = {STANDIN_COMMAND, "stage.cu", "-o",    "stage.so",
                       "-lm",           "-lc",      "-lgcc", nullptr};
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addchdir_np(&actions, program->folder);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "log", O_WRONLY | O_CREAT, S_IRWXU);
    pid_t child;
    int status = -1;
    if (!posix_spawn(&child, command[0], &actions, nullptr, command, environ))
        waitpid(child, &status, 0);
    posix_spawn_file_actions_destroy(&actions);
    return status ? COMPILATION_FAILED : 0;
}

EXPORTED unsigned nvrtcGetCUBINSize(void *handle, size_t *size)
{
    *size = sizeof(struct standin_image) + size_of(handle, "stage.so");
    return 0;
}

EXPORTED unsigned nvrtcGetCUBIN(void *handle, char *cubin)
{
    struct standin_image image = {STANDIN_MAGIC, size_of(handle, "stage.so")};
    memcpy(cubin, &image, sizeof image);
    return read_whole(handle, "stage.so", cubin + sizeof image);
}

/* The host's compiler makes no PTX. */
EXPORTED unsigned nvrtcGetPTXSize(void *, size_t *size)
{
    *size = 1;
    return 0;
}

EXPORTED unsigned nvrtcGetPTX(void *, char *ptx)
{
    *ptx = '\0';
    return 0;
}

EXPORTED unsigned nvrtcGetProgramLogSize(void *handle, size_t *size)
{
    *size = size_of(handle, "log") + 1;
    return 0;
}

/* An error's message holds only the start of a log, so all of it is printed too. */
EXPORTED unsigned nvrtcGetProgramLog(void *handle, char *log)
{
    log[size_of(handle, "log")] = '\0';
    unsigned result = read_whole(handle, "log", log);
    fputs(log, stderr);
    return result;
}
