#include "batch/files.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "format.h"
#include "problem.h"

bool is_folder(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

/* Takes the path, which may be NULL after a failure. */
static bool append(struct batch_files *files, char *path, size_t below, int unreadable)
{
    if (path && files->count == files->capacity) {
        size_t capacity = 2 * files->capacity + 64;
        struct batch_file *items = reallocarray(files->items, capacity, sizeof *items);
        if (!items) {
            free(path);
            return work_failed("out of memory");
        }
        files->items = items;
        files->capacity = capacity;
    }
    if (path)
        files->items[files->count++] = (struct batch_file){path, path + below, unreadable};
    return path;
}

/* Folders of images also hold notes, sidecars and thumbnail caches, which are no failures. */
static bool looks_like_input(const char *path)
{
    static const char *const extensions[] = {
        ".avif", ".bmp", ".exr", ".fits", ".gif", ".hdr", ".heic", ".heif", ".j2k",
        ".jfif", ".jp2", ".jpe", ".jpeg", ".jpg", ".jxl", ".npy",  ".pbm",  ".pfm",
        ".pgm",  ".png", ".pnm", ".ppm",  ".svg", ".tif", ".tiff", ".webp"};
    for (int i = 0; i < COUNT_OF(extensions); i++)
        if (strcasecmp(extension_of(path), extensions[i]) == 0)
            return true;
    return false;
}

static int is_visible(const struct dirent *entry)
{
    return entry->d_name[0] != '.';
}

static bool add_folder(struct batch_files *files, const char *folder, size_t below,
                       const struct options *options);

/* Takes the path. A link to a folder is not followed, as it may lead in a circle. */
static bool add_entry(struct batch_files *files, char *path, size_t below,
                      const struct options *options)
{
    struct stat status = {}, link = {};
    int unreadable = stat(path, &status) == 0 && lstat(path, &link) == 0 ? 0 : errno;
    bool done = true;
    if (!unreadable && S_ISDIR(status.st_mode)) {
        if (options->recursive && S_ISDIR(link.st_mode))
            done = add_folder(files, path, below, options);
        else
            files->other_folders++;
    } else if ((unreadable || S_ISREG(status.st_mode)) &&
               (options->raw || looks_like_input(path))) {
        return append(files, path, below, unreadable);
    } else {
        files->other_files++;
    }
    free(path);
    return done;
}

static const char *separator_after(const char *folder)
{
    return folder[strlen(folder) - 1] == '/' ? "" : "/";
}

static bool add_folder(struct batch_files *files, const char *folder, size_t below,
                       const struct options *options)
{
    struct dirent **entries;
    int count = scandir(folder, &entries, is_visible, versionsort);
    if (count < 0) {
        int problem = errno;
        return append(files, formatted("%s", folder), 0, problem);
    }
    bool done = true;
    for (int i = 0; i < count; i++) {
        const char *name = entries[i]->d_name;
        char *path = done ? formatted("%s%s%s", folder, separator_after(folder), name) : nullptr;
        done = path && add_entry(files, path, below, options);
        free(entries[i]);
    }
    free(entries);
    return done;
}

bool files_add(struct batch_files *files, const char *path, const struct options *options)
{
    struct stat status;
    int unreadable = stat(path, &status) == 0 ? 0 : errno;
    if (!unreadable && S_ISDIR(status.st_mode))
        return add_folder(files, path, strlen(path) + strlen(separator_after(path)), options);
    return append(files, formatted("%s", path), (size_t)(file_name_of(path) - path), unreadable);
}

void files_free(struct batch_files *files)
{
    for (size_t i = 0; i < files->count; i++) {
        free(files->items[i].path);
        free(files->items[i].printed);
        free(files->items[i].problem);
    }
    free(files->items);
}
