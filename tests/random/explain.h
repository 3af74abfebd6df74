#ifndef WEFT_TESTS_RANDOM_EXPLAIN_H
#define WEFT_TESTS_RANDOM_EXPLAIN_H

#include "weft/finish.h"

/* weft_explain of a program, for packed inputs. The caller frees it. */
char *explanation(const char *inputs, const char *text, const weft_explain_options *options);

#endif
