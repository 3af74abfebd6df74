/* Output files are written under temporary names, and renamed once all of them are complete. */
#ifndef WEFT_CLI_STAGING_H
#define WEFT_CLI_STAGING_H

#include <stdio.h>

/* Files that succeed or fail together. Each thread has its own. */
struct staging {
    enum { REPLACE_EXISTING, KEEP_EXISTING, REFUSE_EXISTING } policy;
    const char *replaceable_input; /* may be replaced whatever the policy; or NULL */
    bool makes_folders;
    struct staged_file *files;
};

/* Call it before any thread starts. A signal that ends the command then removes temporary files. */
bool staging_start(void);

/* No output will replace the file at `path`, under any name, nor any file that has been committed.
 * `replaceable` leaves room for `replaceable_input`, and the first call for a file decides it. */
bool staging_protect(const char *path, bool replaceable);

/* The absolute path, through links, of a file that need not exist. NULL, with errno set, if there
 * can be none. */
char *staging_resolve(const char *path);
/* Whether the file now at `target`, if any, allows an output there; `path` resolves to it. `*kept`
 * says that the file would stay in the output's place. */
bool staging_allows(const struct staging *staging, const char *path, const char *target,
                    bool *kept);

/* An empty file that will become `path`, open until staging_discard. NULL, reported, where `path`
 * cannot be written. */
FILE *staging_add(struct staging *staging, const char *path);
bool staging_commit(struct staging *staging);
/* Removes what was not committed. */
void staging_discard(struct staging *staging);

#endif
