/* What a command line asks for: a program, a device and inputs. Threads may share an open task. */
#ifndef WEFT_CLI_TASK_H
#define WEFT_CLI_TASK_H

#include "options.h"
#include "weft/weft.h"

struct task_input {
    const char *name; /* NULL: unnamed */
    weft_view host;
    bool varies; /* a batch's files: there is no `host` */
};

struct task {
    const struct options *options;
    char *text; /* terminated */
    size_t size;
    weft_bundle *bundle;
    bool runs; /* otherwise there is no device, and no random data is made */
    weft_device device;
    struct task_input *inputs;
    int input_count;
};

/* Reads the program and the inputs. One whose text is NULL varies. Close the task after a failure
 * too. */
bool task_open(struct task *task, const struct options *options, const struct bindings *inputs);
void task_close(struct task *task);

#endif
