/* The files of a batch. */
#ifndef WEFT_CLI_BATCH_FILES_H
#define WEFT_CLI_BATCH_FILES_H

#include <stddef.h>

#include "options.h"

struct batch_file {
    char *path;
    const char *below; /* the end of `path` that lies below the folder that was named */
    int unreadable;    /* an errno from listing it, or 0 */
    bool skipped;      /* its outputs exist */
    bool finished;
    char *printed, *problem; /* either may be NULL */
};

struct batch_files {
    struct batch_file *items;
    size_t count, capacity;
    size_t other_files, other_folders; /* in the folders named, but left out */
};

/* Adds a file, or a folder's files in the order of their names. */
bool files_add(struct batch_files *files, const char *path, const struct options *options);
void files_free(struct batch_files *files);

bool is_folder(const char *path);

#endif
