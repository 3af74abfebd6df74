// The jobs as sequences of NPP calls. Inputs and outputs take turns; intermediates are reused.
#ifndef WEFT_BENCH_GPU_NPP_JOBS_H
#define WEFT_BENCH_GPU_NPP_JOBS_H

#include <npp.h>

#include "device.h"

using Sequence = std::function<void(int turn)>;
using SequenceMaker = Sequence (*)(NppStreamContext npp);

struct NppJob {
    SequenceMaker usual; // one call a step
    SequenceMaker tuned; // fewer calls or bytes, with batch forms; null if there is none
};

const std::map<std::string, NppJob> &npp_jobs();

// A warning counts as a failure too, as it may mean that nothing was done.
void check(NppStatus status);

#endif
