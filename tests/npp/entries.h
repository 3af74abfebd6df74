/* The entry points that the tests call, declared as a program built for NPP would see them. */
#ifndef WEFT_TESTS_NPP_ENTRIES_H
#define WEFT_TESTS_NPP_ENTRIES_H

#include "core/types.h"

// NOLINTBEGIN(readability-identifier-naming)
NppStatus nppiAddC_8u_AC4RSfs_Ctx(const Npp8u *, int, const Npp8u[3], Npp8u *, int, NppiSize, int,
                                  NppStreamContext);
NppStatus nppiAddC_16u_C1IRSfs_Ctx(Npp16u, Npp16u *, int, NppiSize, int, NppStreamContext);
NppStatus nppiSub_16u_C1RSfs_Ctx(const Npp16u *, int, const Npp16u *, int, Npp16u *, int, NppiSize,
                                 int, NppStreamContext);
NppStatus nppiMulDeviceC_16u_C1IRSfs_Ctx(const Npp16u *, Npp16u *, int, NppiSize, int,
                                         NppStreamContext);
NppStatus nppiDiv_Round_16u_C1IRSfs_Ctx(const Npp16u *, int, Npp16u *, int, NppiSize, NppRoundMode,
                                        int, NppStreamContext);
// NOLINTEND(readability-identifier-naming)

#endif
