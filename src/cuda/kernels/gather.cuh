/* Reads of a table at indices that come from data. Beyond load.cuh's origin(a, p), the access has
 * table_stride(a) and table_last(a).
 *
 * The first cache serves these. A kernel before this one may have written the table, so the reads
 * are ordinary ones, which stay behind await_earlier_kernels. */
#pragma once

#include "cuda/kernels/point.cuh"

/* Without CLAMPS, the table holds every value of the index's type. */
template <class T, class Access, bool CLAMPS, class Index>
DEVICE T gather(const arguments &a, const point &p, Index index, i64 start = 0)
{
    auto at = +index;
    if constexpr (CLAMPS)
        at = least<decltype(at)>(most<decltype(at)>(at, 0), Access::table_last(a));
    i64 table = Access::origin(a, p) + start;
    if constexpr (sizeof at == 4)
        return read_global<T>(moved(table, at, Access::table_stride(a)));
    else
        return read_global<T>(table + at * Access::table_stride(a));
}

/* Where the table of the lane's point `i` starts. An unwanted point has none, and takes the first.
 */
template <int V>
DEVICE i64 table_start(const point &p, int i, i64 start)
{
    return is_wanted<V>(p) && (p.scattered || wanted_x(p, i) == p.at[X] + i) ? start : 0;
}
