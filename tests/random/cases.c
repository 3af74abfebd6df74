#include "random/cases.h"

#define STANDARDISE                                                                                \
    "cast(f32) | subtract([123.675, 116.28, 103.53]) | divide([58.395, 57.12, 57.375]) | planar"

/* All planes of the frame that `c` gives. */
#define PLANES(format, options)                                                                    \
    "out y = to_yuv(c, " format ", bt601, limited" options ").y; out u = to_yuv(c, " format        \
    ", bt601, limited" options ").u; out v = to_yuv(c, " format ", bt601, limited" options ").v"

const struct directed_case job_cases[] = {
    {"a=u8:131x547x3", "a | resize(171, 41, filter=lanczos, antialias=false) | gray | "
                       "threshold(less, 128) | sharpen"},
    {"a=u8:9x1101x3", "a | " STANDARDISE},
    {"y=u8:2x54x421x1 uv=u8:2x27x211x2",
     "from_nv12(y, uv, matrix=bt709, range=limited) | resize(133, 17, filter=linear, "
     "antialias=false) | pad(top=5, bottom=5, value=114) | " STANDARDISE},
    {"a=u8:71x531x3",
     "a | gray | gaussian(5) | gradient_magnitude(kernel=sobel, norm=l1) | greater(100)"},
    {"x=f16:7x601x3 a=f32:3 b=f32:3 c=f32:3 d=f32:3",
     "x | add(a) | multiply(b) | subtract(c) | divide(d)"},
    {"a=f32:37x300 b=f32:37x300 m=u8:37x300",
     "out i = norm_relative(a, b, norm=linf, mask=m); out j = norm_relative(a, b, norm=l1, "
     "mask=m); out k = norm_relative(a, b, norm=l2, mask=m)"},
    {"a=u8:37x701x3",
     "out i = min(a, per=channel); out j = max(a, per=channel); out k = mean(a, per=channel)"},
    {"a=u8:71x531 b=u8:71x531",
     "out f = absdiff(a, b) | greater(40) | erode(3) | dilate(3); out n = count_nonzero(f)"},
    {"a=f32:40001", "a | multiply(1.5) | add(-0.3) | abs | sqrt | sum"},
    {"a=u8:6x532", "c = a | demosaic(rggb) | color_twist([1.5, -0.3, -0.2, 0, -0.2, 1.4, -0.2, 0, "
                   "0, -0.4, 1.4, 0]) | gamma_encode(bt709); " PLANES("i420", "")},
    {0}};

const struct directed_case window_cases[] = {
    {"a=u8:70x270", "a | box(3, border=reflect) | gaussian(5, border=mirror) | erode(3)"},
    {"a=i16:67x131x3",
     "a | sharpen(border=wrap) | dilate(5, value=[1, -2, 3]) | box(3, border=constant)"},
    {"a=u8:70x270", "a | gaussian(5) | crop(3, 2, 261, 66) | box(3) | pad(top=2, left=5, value=9)"},
    {"a=f32:2x3", "a | gaussian(7, border=mirror) | box(5, border=reflect) | sharpen(border=wrap)"},
    {"a=u8:1x1x3", "a | box(9, border=mirror) | erode(3, value=0) | gaussian(3, border=reflect)"},
    {"a=u8:66x140",
     "a | crop(1, 1, 130, 64) | gaussian(3, border=mirror) | crop(0, 0, 129, 63) | sharpen"},
    {"a=u8:33x140x4", "a | pad(left=3, bottom=4, border=reflect) | erode(5) | pad(right=2, top=1, "
                      "border=wrap) | box(3)"},
    {"a=u16:40x150",
     "a | box(3) | pad(left=2, right=2, top=2, bottom=2) | dilate(3, border=mirror)"},
    {"a=u8:40x150", "a | box(3) | pad(left=9, right=1, top=1, bottom=7, value=200) | gaussian(5)"},
    {"a=u8:70x300", "a | gaussian(9) | gaussian(9) | box(5) | erode(7)"},
    {"a=f32:66x130",
     "s = a | gaussian(5); out d = subtract(a, s); out e = s | gradient_magnitude; out m = max(d)"},
    {"a=u8:70x130",
     "b = a | erode(3, border=reflect); c = a | box(5, border=mirror); absdiff(b, c) | sharpen"},
    {"a=u8:70x130x3", "a | planar | box(3) | flip | transpose | gaussian(3) | interleaved"},
    {"a=u8:300x31x31", "a | axes(NHW) | flip | box(3)"},
    {"a=u8:9x1100x3 b=f32:9x1100", "out c = a | flip; out d = b | flip | dilate(3)"},
    {"a=u8:40x300 b=u8:40x300",
     "s = a | dilate(9) | subtract(erode(b, 7)) | add(b); out m = minimum(s, a) | maximum(9); out "
     "e = equal(s, b); out w = s | add(200, wrap=true) | subtract(a, wrap=true) | less_equal(b)"},
    {"a=u8:40x63", "a | sharpen | transpose | erode(3)"},
    {"a=f16:30x90",
     "a | gaussian(21, border=reflect) | erode(13, border=wrap) | box(11, value=0.5)"},
    {"a=i32:5000", "a | box(5) | dilate(101, border=mirror) | adjacent_difference(side=right)"},
    {"a=u8:45x150x3", "a | box(15, border=mirror) | dilate(17, value=3) | flip([0])"},
    {"a=i16:70x90", "a | box(37, border=reflect) | erode(25) | crop(3, 5, 80, 60)"},
    {"a=u8:1100", "a | dilate(1023) | crop(500, 0, 9, 1)"},
    {"a=u8:13x1101 m=f32:3x4", "a | demosaic(gbrg, adaptive) | color_twist(m) | to_lab"},
    {"a=u16:2x6x522x1", "a | demosaic(grbg) | gamma_encode(srgb) | to_hsv"},
    {0}};

const struct directed_case resize_cases[] = {
    {"a=u8:90x300x3",
     "a | crop(7, 3, 280, 80) | resize(131, 37, filter=cubic) | crop(1, 2, 129, 33) | box(3)"},
    {"a=f32:20x70",
     "a | pad(left=4, top=3, border=mirror) | resize(301, 70) | pad(right=3, bottom=2, value=1)"},
    {"a=u8:41x91x4",
     "a | gaussian(3) | resize(40, 20, filter=nearest) | resize(90, 67, filter=lanczos)"},
    {"a=u8:31x700x3", "a | flip | resize(97, 9, filter=nearest) | box(3)"},
    {"a=f32:20x900", "a | pad(left=5, value=2) | resize(290, 45, antialias=false)"},
    {"a=u16:300x1300", "a | resize(3, 2, filter=lanczos)"},
    {"a=f64:300x700", "a | resize(5, 2)"},
    {"a=u8:1x1x3", "a | resize(300, 70, filter=cubic) | sharpen(border=mirror)"},
    {"a=u8:3x40x150x3",
     "r = a | planar | resize(75, 20); out r2 = r | flip; out m = mean(r, per=image)"},
    {"a=u8:60x150", "a | flip([0, 1]) | transpose | resize(45, 200) | pad(left=2, top=3, "
                    "border=reflect) | erode(3)"},
    {"y=u8:35x131 uv=u8:18x66x2",
     "from_nv12(y, uv, matrix=bt601, range=full) | crop(3, 1, 120, 33) | resize(50, 50) | gray"},
    {"a=i32:40x90 b=i32:20x200",
     "add(resize(a, 130, 30), resize(b, 130, 30, filter=cubic)) | box(3)"},
    {0}};

const struct directed_case total_cases[] = {
    {"x=f16:5x300 s=f32:5x10",
     "q = quantize(x, i8, s, block=32); out d = dequantize(q, s, block=32); out m = max(d)"},
    {"a=u32:70001", "a | cumsum(type=u32)"},
    {"a=i16:50001", "s = a | select(greater(a, 0)); out t = s | multiply(2); out n = sum(t)"},
    {"a=f32:37x300x3",
     "out v = max_with_index(a, per=channel).value; out i = max_with_index(a, per=channel).index"},
    {"a=f64:9001", "a | adjacent_difference"},
    {"a=f32:70001", "a | abs | cumsum | sqrt"},
    {"a=u8:70x300x3", "a | cast(f32) | normalize(mean(a, per=channel), std(a, per=channel))"},
    {"a=u8:70x300x3 m=bool:70x300", "out s = select(a, m); out c = s | cumsum"},
    {"a=i32:3x70x130x2",
     "out r = sum(a, axis=[1]); out c = cumsum(a, axis=1); out i = argmin(a, axis=[0, 2])"},
    {"a=f32:300x261", "out s = sum(a, axis=0); out i = argmax(a, axis=0); out d = a | abs"},
    {"a=u8:2x130x70x3", "out m = mean(a, axis=[1]); out t = max(a, axis=[0, 1])"},
    {"a=i16:2100x70",
     "out s = sum(a, axis=[1]); out i = argmin(a, axis=[1]); out c = cumsum(a, axis=1)"},
    {"a=i32:700x13", "out s = sum(a, axis=[1]); out c = cumsum(a, axis=1)"},
    {"a=u16:21x300x2", "out c = cumsum(a, axis=0); out s = std(a, axis=[0])"},
    {"a=f32:2x9x70x4 m=u8:2x9x70", "select(a, m)"},
    {"a=i16:300x7 m=bool:300x1", "out s = select(a, m); out n = sum(s)"},
    {"a=u8:9x70x3 m=bool:9x70x3 c=u8:3", "out s = select(a, m); out t = select(a, c)"},
    {"a=f32:9x70x5 m=bool:9x70x5",
     "out i = argmax(a, axis=[2]); out j = argmin(a, axis=[2], mask=m)"},
    {"a=u8:3000", "a | select(less(a, 0)) | sum"},
    {"a=u8:0x5x3",
     "out s = sum(a, per=channel); out m = mean(a); out c = cumsum(a); out b = box(a, 3)"},
    {"a=cf32:40x130", "a | multiply(a) | adjacent_difference(axis=0) | norm(l2, axis=[1])"},
    {"a=i8:9x2100 m=bool:9x1",
     "out s = sum(a, axis=[0], mask=m); out d = std(a, axis=[0]); out c = cumsum(a, axis=0)"},
    {"a=f32:2x3x50x70x3",
     "out l = min(a, axis=[1, 2]); out h = max(a, axis=[2, 4]); out c = a | abs | cumsum(axis=2)"},
    {"a=u16:300x17", "out b = a | pad(top=2, border=reflect) | add(1); out s = mean(b, axis=[1])"},
    {"a=f32:2x1100x32", "out m = max(a, axis=[2]); out s = sum(a, axis=[2])"},
    {"a=u8:4500x18", "a | cumsum(axis=1, type=u8)"},
    {"a=f16:3x1500", "quantize_dynamic(a, i8, block=4).values | crop(3, 0, 1490, 3)"},
    {"a=f32:2x4416", "quantize_dynamic(a, i8, block=64).values | crop(37, 0, 4300, 2)"},
    {0}};

const struct directed_case block_cases[] = {
    {"a=u16:8x300", "a | crop(1, 1, 290, 6) | demosaic(gbrg, adaptive)"},
    {"c=u8:2x4x588x3", PLANES("i411", ", chroma=linear, siting=left")},
    {"y=u8:6x540 uv=u8:3x270x2", "from_nv12(y, uv, bt709, full, chroma=linear)"},
    {"a=u8:2x2", "a | demosaic(bggr, adaptive)"},
    {"a=f32:7x131", "c = a | demosaic(grbg); " PLANES("i420", "")},
    {"a=u8:6x270x3",
     "c = a | pad(left=3, right=1, border=wrap); " PLANES("i420", ", siting=top_left")},
    {"a=u8:6x270x3", "c = a | flip | crop(1, 0, 268, 6); " PLANES("i422", "")},
    {"a=u8:4x271x4",
     "c = a | crop(1, 0, 270, 4); out k = c | add(1); " PLANES("i420", ", chroma=nearest")},
    {"c=f64:4x70x3", PLANES("i420", "")},
    {"a=u8:20x270x3", "c = a | box(3); " PLANES("i420", "")},
    {"a=u8:5x541x3", "to_yuv(a, uyvy, bt601, full, siting=left)"},
    {"a=u16:4x500x3", "to_yuv(a, v210, bt2020, limited)"},
    {"a=u8:4x290x4", "from_yuv(a, yuyv, bt601, limited, chroma=linear)"},
    {"a=u8:4x290x4", "from_yuv(a, yvyu, bt601, limited) | gray | sharpen"},
    {"y=u8:4x560 u=u8:4x140 v=u8:4x140", "from_yuv(y, i411, bt601, full, u=u, v=v)"},
    {"a=u8:4x290x4", "convert_yuv(a, yuyv, uyvy)"},
    {"a=u32:3x90x4", "from_yuv(a, v210, bt709, limited, width=538)"},
    {"a=i32:600 b=i32:150", "out c = a | adjacent_difference; out d = b | add(1)"},
    {"a=u8:4x300 b=u8:2x150",
     "out c = a | pad(left=2, border=reflect) | crop(0, 0, 300, 4) | add(a); out d = b | flip"},
    {"a=u8:3x1500x6", "a | channels([5, 0, 3, 1, 1, 2, 4, 0])"},
    {"a=f64:3x200x8", "a | flip | channels([7, 2, 6, 0, 1, 3])"},
    {"a=u8:4x2900", "a | demosaic(grbg, truncate=true)"},
    {"a=i16:4x300", "a | demosaic(bggr)"},
    {0}};
