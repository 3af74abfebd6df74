/* Output files are written under temporary names, and renamed once all of them are complete. */
#ifndef WEFT_CLI_STAGING_H
#define WEFT_CLI_STAGING_H

#include <stdbool.h>
#include <stdio.h>

/* An empty file that will replace `path`, open until staging_discard. NULL, reported, where `path`
 * cannot be written. */
FILE *staging_add(const char *path);
/* The files must have been flushed. */
bool staging_commit(void);
/* Removes what was not committed. A signal that ends the command does too. */
void staging_discard(void);

#endif
