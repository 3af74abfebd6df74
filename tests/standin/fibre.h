/* Stacks that one thread switches between, announced to AddressSanitizer. */
#ifndef WEFT_STANDIN_FIBRE_H
#define WEFT_STANDIN_FIBRE_H

struct fibre {
    char *stack; /* mapped on first use and kept */
    void *top;
};

/* The next resume calls `body` from its start. */
void fibre_start(struct fibre *fibre, void (*body)(void));
/* Runs the fibre until it yields or its body returns. One thread at a time may do this. */
void fibre_resume(struct fibre *fibre);
void fibre_yield(void);

#endif
