/* Runs a layer over a warp's rows, with the loads of several in flight together. */
#pragma once

#include "cuda/kernels/load.cuh"

template <class Layer, int BATCH = Layer::BATCH>
struct batch {
    /* Zeros, since undefined words would keep their registers for the whole kernel. */
    typename Layer::fetched rows[BATCH] = {};

    /* For rows whose lanes all load as those of `p` do. */
    __device__ __forceinline__ void aim_alike(const arguments &a, const point &p)
    {
        Layer::aim(a, p, rows[0]);
#pragma unroll
        for (int i = 1; i < BATCH; i++)
            rows[i] = rows[0];
    }

    /* Runs the first `count` rows. `point_of(i)` places row i, which may be loaded even so, and
     * `take(i, p, results)` takes its results. Each ALIKE rows are aimed alike. If ORDERED, the
     * whole block's loads end before its stores begin. */
    template <int ALIKE = BATCH, bool ORDERED = false, class Context, class PointOf, class Take>
    __device__ __forceinline__ void run(const arguments &a, int count, Context &context,
                                        PointOf point_of, Take take)
    {
        point points[BATCH];
#pragma unroll
        for (int i = 0; i < BATCH; i++) {
            points[i] = point_of(i);
            Layer::fetch(a, points[i], rows[i]);
        }
        typename Layer::constants constants{a};
#pragma unroll
        for (int i = 0; i < BATCH; i += ALIKE)
            Layer::template complete<ALIKE>(a, points + i, rows + i);
        if constexpr (ORDERED)
            __syncthreads();
#pragma unroll
        for (int i = 0; i < BATCH; i++) {
            if (i < count) {
                typename Layer::results results;
                Layer::compute(a, points[i], rows[i], constants, context, results);
                take(i, points[i], results);
            }
        }
    }

    /* Runs rows downward from `first`, for which the batch is aimed. `count` is at least 1, and the
     * last row is loaded again in place of those beyond it. */
    template <class Context, class Take>
    __device__ __forceinline__ void run_down(const arguments &a, const point &first, int count,
                                             Context &context, Take take)
    {
        __builtin_assume(count > 0);
        auto point_of = [&](int i) {
            point p = first;
            p.at[Y] += i == 0 ? 0 : least(i, count - 1);
            return p;
        };
        run(a, count, context, point_of, take);
    }
};

/* As batch::run, for stretches of any columns. */
template <class Layer, int BATCH = Layer::BATCH, bool ORDERED = false, class Context, class PointOf,
          class Take>
DEVICE void run_stretches(const arguments &a, int count, Context &context, PointOf point_of,
                          Take take)
{
    auto stretch_of = [&](int i) {
        point p = point_of(i);
        p.idle = i >= count;
        return p;
    };
    batch<Layer, BATCH> stretches;
#pragma unroll
    for (int i = 0; i < BATCH; i++)
        Layer::aim(a, stretch_of(i), stretches.rows[i]);
    stretches.template run<1, ORDERED>(a, count, context, stretch_of, take);
}

/* One row of a layer that needs no context. */
template <class Layer>
DEVICE void evaluate(const arguments &a, const point &p, typename Layer::results &results)
{
    nothing context;
    run_stretches<Layer, 1>(
        a, 1, context, [&](int) { return p; },
        [&](int, const point &, const typename Layer::results &found) { results = found; });
}

/* Runs `count` rows of a layer, downward from `first`. */
template <class Layer, class Context, class Take>
DEVICE void run_rows(const arguments &a, point first, int count, Context &context, Take take)
{
    batch<Layer> rows;
    rows.aim_alike(a, first);
#pragma unroll 1
    for (int row = 0; row < count; row += Layer::BATCH, first.at[Y] += Layer::BATCH)
        rows.run_down(a, first, count - row, context,
                      [&](int i, const point &p, const typename Layer::results &results) {
                          take(row + i, p, results);
                      });
}
