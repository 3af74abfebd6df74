#include "image.h"

#include <dlfcn.h>
#include <libgen.h>
#include <stdlib.h>

#include "problem.h"

#ifdef IMAGE_MODULE
/* The module lies beside the command. */
static const struct image_codec *load_codec(const char **problem)
{
    char *command = realpath("/proc/self/exe", NULL);
    char *path = command ? formatted("%s/%s", dirname(command), IMAGE_MODULE) : NULL;
    void *module = dlopen(path ? path : IMAGE_MODULE, RTLD_LAZY);
    free(command);
    free(path);
    const struct image_codec *(*start)(void) = module ? dlsym(module, "weft_image_codec") : NULL;
    *problem = start ? "libvips did not start" : dlerror();
    return start ? start() : NULL;
}
#else
static const struct image_codec *load_codec(const char **problem)
{
    *problem = "this weft was built without it";
    return NULL;
}
#endif

const struct image_codec *image_codec(const char *path)
{
    static const struct image_codec *codec;
    const char *problem = NULL;
    if (!codec)
        codec = load_codec(&problem);
    if (!codec)
        report(EXIT_WORK_FAILED,
               "%s: image files need libvips (%s); install libvips-dev and build again, or use "
               ".npy or raw files",
               path, problem);
    return codec;
}
