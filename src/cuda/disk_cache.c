#include "cuda/disk_cache.h"

#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* An entry is its checksum, then its bytes. The checksum covers the key, so that a file under the
 * wrong name is a miss too. */
static struct digest checksum_of(struct digest key, const void *bytes, size_t size)
{
    return digest_add(key, bytes, size);
}

static bool find_path(char path[PATH_MAX], struct digest key)
{
    static const char *const places[][2] = {
        {"WEFT_CACHE_DIR", ""}, {"XDG_CACHE_HOME", "/weft"}, {"HOME", "/.cache/weft"}};
    for (size_t i = 0; i < sizeof places / sizeof places[0]; i++) {
        const char *folder = secure_getenv(places[i][0]);
        if (folder && *folder)
            return snprintf(path, PATH_MAX, "%s%s/%016" PRIx64 "%016" PRIx64, folder, places[i][1],
                            key.high, key.low) < PATH_MAX;
    }
    return false;
}

static void *read_entry(FILE *file, struct digest key, size_t *size)
{
    struct stat facts;
    struct digest checksum;
    if (fstat(fileno(file), &facts) || facts.st_size <= (off_t)sizeof checksum ||
        fread(&checksum, sizeof checksum, 1, file) != 1)
        return nullptr;
    *size = (size_t)facts.st_size - sizeof checksum;
    void *bytes = malloc(*size);
    if (bytes && fread(bytes, *size, 1, file) == 1 &&
        digest_equal(checksum, checksum_of(key, bytes, *size)))
        return bytes;
    free(bytes);
    return nullptr;
}

void *disk_cache_read(struct digest key, size_t *size)
{
    char path[PATH_MAX];
    FILE *file = find_path(path, key) ? fopen(path, "rbe") : nullptr;
    if (!file)
        return nullptr;
    void *bytes = read_entry(file, key, size);
    fclose(file);
    return bytes;
}

/* Entries are code that will be run, so new folders are the user's alone. */
static void make_parents(char *path)
{
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(path, S_IRWXU);
        *slash = '/';
    }
}

void disk_cache_write(struct digest key, const void *bytes, size_t size)
{
    char path[PATH_MAX], draft[PATH_MAX + 8];
    if (!find_path(path, key))
        return;
    make_parents(path);
    snprintf(draft, sizeof draft, "%s.XXXXXX", path);
    int file = mkostemp(draft, O_CLOEXEC);
    if (file < 0)
        return;
    /* The folder decides who may read: one user may fill a cache for another. */
    fchmod(file, S_IRUSR | S_IWUSR | S_IRGRP | S_IROTH);
    struct digest checksum = checksum_of(key, bytes, size);
    bool written = write(file, &checksum, sizeof checksum) == sizeof checksum &&
                   write(file, bytes, size) == (ssize_t)size;
    if (close(file) || !written || rename(draft, path))
        unlink(draft);
}
