#include "image.h"

#include <dlfcn.h>
#include <libgen.h>
#include <limits.h>
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

#include "problem.h"

static const struct image_codec *codec;
static char problem[512] = "this weft was built without it";

#ifdef IMAGE_MODULE
/* The module lies beside a command that was built, and among the libraries of an installed one. */
static void load_codec(void)
{
    char *command = realpath("/proc/self/exe", nullptr);
    const char *folder = command ? dirname(command) : INSTALLED_COMMAND_FOLDER;
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", folder, IMAGE_MODULE);
    if (access(path, F_OK) != 0)
        snprintf(path, sizeof path, "%s/%s/%s", folder, INSTALLED_MODULE_FOLDER, IMAGE_MODULE);
    void *module = dlopen(path, RTLD_LAZY);
    const struct image_codec *(*start)(void) = module ? dlsym(module, "weft_image_codec") : nullptr;
    snprintf(problem, sizeof problem, "%s", start ? "libvips did not start" : dlerror());
    codec = start ? start() : nullptr;
    free(command);
}
#else
static void load_codec(void)
{
}
#endif

const struct image_codec *image_codec(const char *path)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load_codec);
    if (!codec)
        report(EXIT_WORK_FAILED,
               "%s: image files need libvips (%s); install libvips-dev and build again, or use "
               ".npy or raw files",
               path, problem);
    return codec;
}
