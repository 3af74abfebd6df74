/* The files of src/math and src/cuda/kernels as text, by their paths under src/. */
#ifndef WEFT_CUDA_EMBEDDED_H
#define WEFT_CUDA_EMBEDDED_H

extern const int embedded_count;
extern const char *const embedded_names[];
extern const char *const embedded_texts[];

#endif
