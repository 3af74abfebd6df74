// Included after each kernel: describes it to the stand-in driver.
#pragma once

#include "device.hpp"

extern "C" __attribute__((visibility("hidden"))) char __bss_start[], _end[];

template <class Parameter>
Parameter standin_parameter_of(void (*kernel)(Parameter));
using standin_parameter = decltype(standin_parameter_of(weft_stage));

static void standin_run(const void *parameter)
{
    weft_stage(*static_cast<const standin_parameter *>(parameter));
}

standin_module standin_self = {standin_run, sizeof(standin_parameter), __bss_start, _end};

#ifdef STANDIN_OWN_HANDLER
struct standin_site {
    const char *file;
    unsigned line;
};

// What -fsanitize=alignment calls, in a build without the sanitizers' library.
extern "C" void __ubsan_handle_type_mismatch_v1_abort(void *site, void *address)
{
    const standin_site *where = static_cast<const standin_site *>(site);
    standin_self.fault("%s:%u: misaligned address %p", where->file, where->line, address);
}
#endif
