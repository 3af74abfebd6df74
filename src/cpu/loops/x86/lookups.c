/* Bytes through a table of 256, as sixteen shuffles of sixteen entries. */
#include "cpu/loops/x86/vectors.h"

enum { ROW = 16, HALF_ROWS = 8 };

INLINE bits row_of(const u8 *table, ptrdiff_t row)
{
    __m128i entries;
    memcpy(&entries, table + row * ROW, sizeof entries);
#ifdef __AVX512BW__
    return _mm512_broadcast_i32x4(entries);
#else
    return _mm256_broadcastsi128_si256(entries);
#endif
}

/* A shuffle gives 0 for a negative index. So an index that falls by a row at each turn takes in the
 * changes from row to row up to its own, and one that starts negative takes none. */
INLINE bits from_half(const bits *changes, bits indices)
{
    bits entries = {};
    UNROLLED
    for (int row = 0; row < HALF_ROWS; row++) {
        entries ^= WIDE(shuffle_epi8)(changes[row], indices);
        indices = WIDE(subs_epi8)(indices, (bits)all_u8(ROW));
    }
    return entries;
}

static void look_up_bytes(u8 *out, const u8 *indices, const u8 *table, int64_t count)
{
    bits changes[2 * HALF_ROWS];
    for (int row = 0; row < 2 * HALF_ROWS; row++)
        changes[row] = row_of(table, row) ^ (row % HALF_ROWS ? row_of(table, row - 1) : (bits){});
    for (int64_t at = 0; at < count; at += VECTOR) {
        u8s some = load_u8_u8(indices + at);
        put_u8(out + at, (u8s)(from_half(changes, (bits)some) ^
                               from_half(changes + HALF_ROWS, (bits)(some ^ 0x80))));
    }
}

void VARIANT(override_lookups)(struct loops *loops)
{
    loops->byte_lookup = look_up_bytes;
}
