/* Output files are written under temporary names, and renamed once all of them are complete. */
#ifndef WEFT_CLI_STAGING_H
#define WEFT_CLI_STAGING_H

#include <stdbool.h>

/* Makes an empty file that will replace `path`, and gives its name, which ends with `extension`
 * and lives until staging_discard. NULL, reported, where `path` cannot be written. */
const char *staging_add(const char *path, const char *extension);
bool staging_commit(void);
/* Removes what was not committed. A signal that ends the command does too. */
void staging_discard(void);

#endif
