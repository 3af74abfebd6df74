#ifndef WEFT_CLI_JSON_H
#define WEFT_CLI_JSON_H

#include <stdio.h>

#include "weft/view.h"

/* Prints a host array of a real type as nested lists, whose numbers read back exactly. */
void json_print_array(const weft_view *array, FILE *out);
/* As a string. Bytes outside ASCII stay as they are. */
void json_print_text(const char *text, FILE *out);

#endif
