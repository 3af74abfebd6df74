/* What the conversions between colour spaces share. */
#ifndef WEFT_OPS_COLOR_SPACES_H
#define WEFT_OPS_COLOR_SPACES_H

#include "ops/color/pixels.h"

// clang-format off
#define IMAGE_PARAMETER {"image", WEFT_TAKES_VALUE}
#define ORDER_PARAMETER {"order", WEFT_TAKES_CHOICE, "rgb", order_choices}
#define TRUNCATE_PARAMETER {"truncate", WEFT_TAKES_FLAG, "false"}
// clang-format on

/* Argument 0: u8, u16 or floats, with from `least` to 4 channels. */
struct pixels call_colors(struct weft_call *call, int least);

/* The first three channels, converted to their working float. */
struct pixels colors_as_floats(struct pixels image);
/* The way back, by level_as, and the result. */
weft_value colors_result(struct weft_call *call, struct pixels image, bool truncate);
/* The minimum or the maximum of the first three channels. */
node_id colors_extreme(struct pixels rgb, enum primitive primitive);

/* x * scale + offset, with literals. */
node_id node_scaled(weft_pipeline *pipeline, node_id x, double scale, double offset);
/* A float held between 0 and 1. */
node_id node_unit_clamped(weft_pipeline *pipeline, node_id x);
/* The quotient, or the dividend itself where `zero` is 0. */
node_id node_guarded_quotient(weft_pipeline *pipeline, node_id dividend, node_id divisor,
                              node_id zero);

/* CIE's X, Y or Z from sRGB's linear red, green and blue; and one of those from X, Y and Z. */
struct mix xyz_mix(int component);
struct mix rgb_of_xyz_mix(int color);

/* Linear light from a level of any real type, as a working float in which white is 1. */
node_id light_of(weft_pipeline *pipeline, node_id level, weft_type type, weft_curve curve);
/* The level of such light, as a float with the white of `type`. */
node_id level_of(weft_pipeline *pipeline, node_id light, weft_type type, weft_curve curve);

#endif
