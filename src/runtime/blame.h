/* Puts the name of the argument at fault before an error's message. */
#ifndef WEFT_RUNTIME_BLAME_H
#define WEFT_RUNTIME_BLAME_H

#include "weft/status.h"

/* Gives "<subject>: <message>". Returns `status`, and does nothing when that is WEFT_OK. */
weft_status blame(weft_status status, const char *subject, weft_error *error);
/* The subject is "input 'photo'", or without a name "input 2". */
weft_status blame_port(weft_status status, const char *kind, const char *name, int index,
                       weft_error *error);

#endif
