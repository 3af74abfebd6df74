#include "fibre.h"

#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>

enum { STACK_SIZE = 512 << 10, GUARD_SIZE = 64 << 10, SAVED_REGISTERS = 6 };

[[gnu::weak]] void __sanitizer_start_switch_fiber(void **fake_stack, const void *bottom,
                                                  size_t size);
[[gnu::weak]] void __sanitizer_finish_switch_fiber(void *fake_stack, const void **bottom,
                                                   size_t *size);

/* swapcontext makes a system call, and a kernel switches millions of times. */
[[gnu::visibility("hidden")]] void switch_stacks(void **save, void *load);
#ifdef __x86_64__
__asm__(".pushsection .text\n"
        "switch_stacks:\n"
        "    push %rbp; push %rbx; push %r12; push %r13; push %r14; push %r15\n"
        "    mov %rsp, (%rdi)\n"
        "    mov %rsi, %rsp\n"
        "    pop %r15; pop %r14; pop %r13; pop %r12; pop %rbx; pop %rbp\n"
        "    ret\n"
        ".popsection\n");
#else
#error "switch_stacks is written for x86-64"
#endif

static struct fibre *running;
static void (*fibre_body)(void);
static struct {
    void *top;
    const void *bottom;
    size_t size;
} caller;

static void announce_leaving(void **fake_stack, const void *bottom, size_t size)
{
    if (__sanitizer_start_switch_fiber)
        __sanitizer_start_switch_fiber(fake_stack, bottom, size);
}

static void announce_arrival(void *fake_stack, const void **bottom, size_t *size)
{
    if (__sanitizer_finish_switch_fiber)
        __sanitizer_finish_switch_fiber(fake_stack, bottom, size);
}

static void enter(void)
{
    announce_arrival(nullptr, &caller.bottom, &caller.size);
    fibre_body();
    announce_leaving(nullptr, caller.bottom, caller.size);
    switch_stacks(&running->top, caller.top);
}

void fibre_start(struct fibre *fibre, void (*body)(void))
{
    if (!fibre->stack) {
        fibre->stack = mmap(nullptr, STACK_SIZE, PROT_READ | PROT_WRITE,
                            MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
        if (fibre->stack == MAP_FAILED || mprotect(fibre->stack, GUARD_SIZE, PROT_NONE))
            abort();
    }
    /* Tops at one offset in every stack would all fall in the same sets of the cache. */
    size_t stagger = (uintptr_t)fibre->stack / STACK_SIZE % 61 * 256;
    uintptr_t *frame = (uintptr_t *)(fibre->stack + STACK_SIZE - stagger) - SAVED_REGISTERS - 2;
    for (int i = 0; i < SAVED_REGISTERS + 2; i++)
        frame[i] = i == SAVED_REGISTERS ? (uintptr_t)enter : 0;
    fibre->top = frame;
    fibre_body = body;
}

void fibre_resume(struct fibre *fibre)
{
    void *fake_stack = nullptr;
    running = fibre;
    announce_leaving(&fake_stack, fibre->stack, STACK_SIZE);
    switch_stacks(&caller.top, fibre->top);
    announce_arrival(fake_stack, nullptr, nullptr);
}

void fibre_yield(void)
{
    void *fake_stack = nullptr;
    announce_leaving(&fake_stack, caller.bottom, caller.size);
    switch_stacks(&running->top, caller.top);
    announce_arrival(fake_stack, &caller.bottom, &caller.size);
}
