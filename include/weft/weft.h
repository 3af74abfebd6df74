/* All of weft: image, signal and parallel primitives, fused, on NVIDIA GPUs and CPUs. */
#ifndef WEFT_WEFT_H
#define WEFT_WEFT_H

#include "weft/alpha.h"
#include "weft/arithmetic.h"
#include "weft/array.h"
#include "weft/bundle.h"
#include "weft/color.h"
#include "weft/conversion.h"
#include "weft/filter.h"
#include "weft/finish.h"
#include "weft/geometry.h"
#include "weft/histogram.h"
#include "weft/layout.h"
#include "weft/logic.h"
#include "weft/lookup.h"
#include "weft/options.h"
#include "weft/parallel.h"
#include "weft/pipeline.h"
#include "weft/plan.h"
#include "weft/statistics.h"
#include "weft/status.h"
#include "weft/stream.h"
#include "weft/table.h"
#include "weft/text.h"
#include "weft/unary.h"
#include "weft/video.h"
#include "weft/view.h"

#endif
