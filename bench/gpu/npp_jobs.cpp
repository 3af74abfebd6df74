#include "npp_jobs.h"

// Enough copies that the smallest job, at 25 MB a call, leaves the L2 cache between its turns.
constexpr int copies = 10;
constexpr int width = 3840, height = 2160;
constexpr size_t pixels = size_t{width} * height;
constexpr NppiSize full = {width, height};
constexpr NppiPoint origin = {0, 0};
constexpr NppiBorderType replicate = NPP_BORDER_REPLICATE;
static const Npp32f means[] = {123.675F, 116.28F, 103.53F};
static const Npp32f deviations[] = {58.395F, 57.12F, 57.375F};

static NppiRect all_of(NppiSize size)
{
    return {0, 0, size.width, size.height};
}

static size_t area(NppiSize size)
{
    return static_cast<size_t>(size.width) * size.height;
}

template <typename Extent>
static Buffer scratch_for(NppStatus (*query)(Extent, size_t *, NppStreamContext), Extent extent,
                          NppStreamContext npp)
{
    size_t size = 0;
    check(query(extent, &size, npp));
    return {size, 1};
}

static Sequence thumbnail(NppStreamContext npp)
{
    const NppiSize size = {1200, 675};
    Buffer photo(3 * pixels, copies), result(area(size), copies);
    Buffer small(3 * area(size), 1), gray(area(size), 1);
    return [=](int turn) {
        check(nppiResize_8u_C3R_Ctx(photo.at(turn), 3 * width, full, all_of(full), small.at(),
                                    3 * size.width, size, all_of(size), NPPI_INTER_LANCZOS, npp));
        check(nppiRGBToGray_8u_C3C1R_Ctx(small.at(), 3 * size.width, gray.at(), size.width, size,
                                         npp));
        check(nppiThreshold_LT_8u_C1IR_Ctx(gray.at(), size.width, size, 128, npp));
        check(nppiFilterSharpenBorder_8u_C1R_Ctx(gray.at(), size.width, size, origin,
                                                 result.at(turn), size.width, size, replicate,
                                                 npp));
    };
}

static void normalise_image(const Npp8u *image, Npp32f *floats, Npp32f *result, NppiSize size,
                            NppStreamContext npp)
{
    int step = 12 * size.width;
    Npp32f *planes[] = {result, result + area(size), result + 2 * area(size)};
    check(nppiConvert_8u32f_C3R_Ctx(image, 3 * size.width, floats, step, size, npp));
    check(nppiSubC_32f_C3IR_Ctx(means, floats, step, size, npp));
    check(nppiDivC_32f_C3IR_Ctx(deviations, floats, step, size, npp));
    check(nppiCopy_32f_C3P3R_Ctx(floats, step, planes, 4 * size.width, size, npp));
}

// Splits the channels while they are bytes, then converts and scales each plane in one call. That
// rounds differently, but moves far fewer bytes. For the scaling, an image of the stack is a row.
static void normalise_stack(const Npp8u *images, Npp8u *bytes, Npp32f *result, NppiSize size,
                            int count, NppStreamContext npp)
{
    NppiSize stack = {size.width, size.height * count};
    Npp8u *planes[] = {bytes, bytes + area(stack), bytes + 2 * area(stack)};
    check(nppiCopy_8u_C3P3R_Ctx(images, 3 * size.width, planes, size.width, stack, npp));
    NppiSize rows = count == 1 ? size : NppiSize{size.width * size.height, count};
    int step = 4 * rows.width * (count == 1 ? 1 : 3);
    for (int c = 0; c < 3; c++)
        check(nppiScale_8u32f_C1R_Ctx(planes[c], rows.width, result + c * area(size), step, rows,
                                      -means[c] / deviations[c], (255 - means[c]) / deviations[c],
                                      npp));
}

static Sequence normalise(NppStreamContext npp)
{
    Buffer photo(3 * pixels, copies), floats(12 * pixels, 1), result(12 * pixels, copies);
    return [=](int turn) {
        normalise_image(photo.at(turn), floats.at<Npp32f>(), result.at<Npp32f>(turn), full, npp);
    };
}

static Sequence normalise_tuned(NppStreamContext npp)
{
    Buffer photo(3 * pixels, copies), planes(3 * pixels, 1), result(12 * pixels, copies);
    return [=](int turn) {
        normalise_stack(photo.at(turn), planes.at(), result.at<Npp32f>(turn), full, 1, npp);
    };
}

constexpr int frames = 32, bar = 133;
constexpr NppiSize frame = {1920, 1080}, fitted = {608, 342}, box = {608, 608};

struct Video {
    Buffer y{frames * area(frame), 3};
    Buffer uv{frames * area(frame) / 2, 3};
    Buffer result{frames * area(box) * 12, 3};

    void to_rgb(int turn, int first, int count, Npp8u *rgb, NppStreamContext npp) const
    {
        const Npp8u *planes[] = {y.at(turn) + first * area(frame),
                                 uv.at(turn) + first * area(frame) / 2};
        check(nppiNV12ToRGB_709CSC_8u_P2C3R_Ctx(planes, frame.width, rgb, 3 * frame.width,
                                                {frame.width, frame.height * count}, npp));
    }
};

static Sequence letterbox(NppStreamContext npp)
{
    Video video;
    Buffer rgb(3 * area(frame), 1), small(3 * area(fitted), 1);
    Buffer boxed(3 * area(box), 1), floats(12 * area(box), 1);
    return [=](int turn) {
        const Npp8u gray[] = {114, 114, 114};
        for (int i = 0; i < frames; i++) {
            video.to_rgb(turn, i, 1, rgb.at(), npp);
            check(nppiResize_8u_C3R_Ctx(rgb.at(), 3 * frame.width, frame, all_of(frame), small.at(),
                                        3 * fitted.width, fitted, all_of(fitted), NPPI_INTER_LINEAR,
                                        npp));
            check(nppiCopyConstBorder_8u_C3R_Ctx(small.at(), 3 * fitted.width, fitted, boxed.at(),
                                                 3 * box.width, box, bar, 0, gray, npp));
            normalise_image(boxed.at(), floats.at<Npp32f>(),
                            video.result.at<Npp32f>(turn) + 3 * area(box) * i, box, npp);
        }
    };
}

// Converts all frames as one tall image, and resizes them as a batch between bars painted once.
static Sequence letterbox_tuned(NppStreamContext npp)
{
    Video video;
    Buffer rgb(frames * area(frame) * 3, 1), boxed(frames * area(box) * 3, 1);
    Buffer planes(frames * area(box) * 3, 1), batch(frames * sizeof(NppiResizeBatchCXR), 1);
    std::vector<NppiResizeBatchCXR> items;
    for (int i = 0; i < frames; i++)
        items.push_back({rgb.at() + 3 * area(frame) * i, 3 * frame.width,
                         boxed.at() + 3 * (area(box) * i + area({box.width, bar})), 3 * box.width});
    check(cudaMemcpyAsync(batch.at(), items.data(), frames * sizeof items[0],
                          cudaMemcpyHostToDevice, npp.hStream));
    check(cudaMemsetAsync(boxed.at(), 114, frames * area(box) * 3, npp.hStream));
    check(cudaStreamSynchronize(npp.hStream));
    return [=](int turn) {
        video.to_rgb(turn, 0, frames, rgb.at(), npp);
        check(nppiResizeBatch_8u_C3R_Ctx(frame, all_of(frame), fitted, all_of(fitted),
                                         NPPI_INTER_LINEAR, batch.at<NppiResizeBatchCXR>(), frames,
                                         npp));
        normalise_stack(boxed.at(), planes.at(), video.result.at<Npp32f>(turn), box, frames, npp);
    };
}

static Sequence edges(NppStreamContext npp)
{
    Buffer photo(3 * pixels, copies), result(pixels, copies);
    Buffer gray(pixels, 1), soft(pixels, 1), gradient(2 * pixels, 1);
    return [=](int turn) {
        check(nppiRGBToGray_8u_C3C1R_Ctx(photo.at(turn), 3 * width, gray.at(), width, full, npp));
        check(nppiFilterGaussBorder_8u_C1R_Ctx(gray.at(), width, full, origin, soft.at(), width,
                                               full, NPP_MASK_SIZE_5_X_5, replicate, npp));
        check(nppiGradientVectorSobelBorder_8u16s_C1R_Ctx(
            soft.at(), width, full, origin, nullptr, 0, nullptr, 0, gradient.at<Npp16s>(),
            2 * width, nullptr, 0, full, NPP_MASK_SIZE_3_X_3, nppiNormL1, replicate, npp));
        check(nppiCompareC_16s_C1R_Ctx(gradient.at<Npp16s>(), 2 * width, 100, result.at(turn),
                                       width, full, NPP_CMP_GREATER, npp));
    };
}

static Sequence half(NppStreamContext npp)
{
    Buffer image(6 * pixels, copies, WEFT_F16), result(6 * pixels, copies);
    Buffer constants(3 * sizeof(Npp32f), 4, WEFT_F32);
    return [=](int turn) {
        const int step = 6 * width;
        auto *to = result.at<Npp16f>(turn);
        check(nppiAddDeviceC_16f_C3R_Ctx(image.at<Npp16f>(turn), step, constants.at<Npp32f>(0), to,
                                         step, full, npp));
        check(nppiMulDeviceC_16f_C3IR_Ctx(constants.at<Npp32f>(1), to, step, full, npp));
        check(nppiSubDeviceC_16f_C3IR_Ctx(constants.at<Npp32f>(2), to, step, full, npp));
        check(nppiDivDeviceC_16f_C3IR_Ctx(constants.at<Npp32f>(3), to, step, full, npp));
    };
}

static Sequence norms(NppStreamContext npp)
{
    Buffer test(4 * pixels, copies, WEFT_F32), reference(4 * pixels, copies, WEFT_F32);
    Buffer region(pixels, copies), results(3 * sizeof(Npp64f), 1);
    std::vector<Buffer> scratch = {
        scratch_for(nppiNormRelInfGetBufferHostSize_32f_C1MR_Ctx, full, npp),
        scratch_for(nppiNormRelL1GetBufferHostSize_32f_C1MR_Ctx, full, npp),
        scratch_for(nppiNormRelL2GetBufferHostSize_32f_C1MR_Ctx, full, npp)};
    return [=](int turn) {
        int i = 0;
        for (auto norm : {nppiNormRel_Inf_32f_C1MR_Ctx, nppiNormRel_L1_32f_C1MR_Ctx,
                          nppiNormRel_L2_32f_C1MR_Ctx}) {
            check(norm(test.at<Npp32f>(turn), 4 * width, reference.at<Npp32f>(turn), 4 * width,
                       region.at(turn), width, full, results.at<Npp64f>() + i, scratch[i].at(),
                       npp));
            i++;
        }
    };
}

static Sequence extremes(NppStreamContext npp)
{
    Buffer photo(3 * pixels, copies), low(3, 1), high(3, 1), mean(3 * sizeof(Npp64f), 1);
    Buffer range_scratch = scratch_for(nppiMinMaxGetBufferHostSize_8u_C3R_Ctx, full, npp);
    Buffer mean_scratch = scratch_for(nppiMeanGetBufferHostSize_8u_C3R_Ctx, full, npp);
    return [=](int turn) {
        check(nppiMinMax_8u_C3R_Ctx(photo.at(turn), 3 * width, full, low.at(), high.at(),
                                    range_scratch.at(), npp));
        check(nppiMean_8u_C3R_Ctx(photo.at(turn), 3 * width, full, mean_scratch.at(),
                                  mean.at<Npp64f>(), npp));
    };
}

static Sequence defects(NppStreamContext npp)
{
    Buffer part(pixels, copies), golden(pixels, copies), flaws(pixels, copies);
    Buffer first(pixels, 1), second(pixels, 1), sum(sizeof(Npp64f), 1);
    Buffer scratch = scratch_for(nppiSumGetBufferHostSize_8u_C1R_Ctx, full, npp);
    return [=](int turn) {
        check(nppiAbsDiff_8u_C1R_Ctx(part.at(turn), width, golden.at(turn), width, first.at(),
                                     width, full, npp));
        check(nppiCompareC_8u_C1R_Ctx(first.at(), width, 40, second.at(), width, full,
                                      NPP_CMP_GREATER, npp));
        check(nppiErode3x3Border_8u_C1R_Ctx(second.at(), width, full, origin, first.at(), width,
                                            full, replicate, npp));
        check(nppiDilate3x3Border_8u_C1R_Ctx(first.at(), width, full, origin, flaws.at(turn), width,
                                             full, replicate, npp));
        check(nppiSum_8u_C1R_Ctx(flaws.at(turn), width, full, scratch.at(), sum.at<Npp64f>(), npp));
    };
}

// Tuned, it multiplies and adds in one call.
template <bool tuned>
static Sequence signal_sum(NppStreamContext npp)
{
    const size_t count = size_t{1} << 26;
    Buffer samples(4 * count, 2, WEFT_F32), work(4 * count, 1), sum(sizeof(Npp32f), 1);
    Buffer scratch = scratch_for(nppsSumGetBufferSize_32f_Ctx, count, npp);
    return [=](int turn) {
        auto *x = work.at<Npp32f>();
        if (tuned) {
            check(nppsNormalize_32f_Ctx(samples.at<Npp32f>(turn), x, count, 0.2F, 1 / 1.5F, npp));
        } else {
            check(nppsMulC_32f_Ctx(samples.at<Npp32f>(turn), 1.5F, x, count, npp));
            check(nppsAddC_32f_I_Ctx(-0.3F, x, count, npp));
        }
        check(nppsAbs_32f_I_Ctx(x, count, npp));
        check(nppsSqrt_32f_I_Ctx(x, count, npp));
        check(nppsSum_32f_Ctx(x, count, sum.at<Npp32f>(), scratch.at(), npp));
    };
}

static Sequence camera(NppStreamContext npp)
{
    static const Npp32f twist[3][4] = {
        {1.5F, -0.3F, -0.2F, 0}, {-0.2F, 1.4F, -0.2F, 0}, {0, -0.4F, 1.4F, 0}};
    Buffer raw(pixels, copies), coded(pixels * 3 / 2, copies), colors(3 * pixels, 1);
    return [=](int turn) {
        Npp8u *luma = coded.at(turn);
        Npp8u *planes[] = {luma, luma + pixels, luma + pixels * 5 / 4};
        int steps[] = {width, width / 2, width / 2};
        check(nppiCFAToRGB_8u_C1C3R_Ctx(raw.at(turn), width, full, all_of(full), colors.at(),
                                        3 * width, NPPI_BAYER_RGGB, NPPI_INTER_UNDEFINED, npp));
        check(nppiColorTwist32f_8u_C3IR_Ctx(colors.at(), 3 * width, full, twist, npp));
        check(nppiGammaFwd_8u_C3IR_Ctx(colors.at(), 3 * width, full, npp));
        check(nppiRGBToYCbCr420_8u_C3P3R_Ctx(colors.at(), 3 * width, planes, steps, full, npp));
    };
}

const std::map<std::string, NppJob> &npp_jobs()
{
    static const std::map<std::string, NppJob> jobs = {
        {"thumbnail", {thumbnail}},
        {"normalise", {normalise, normalise_tuned}},
        {"letterbox", {letterbox, letterbox_tuned}},
        {"edges", {edges}},
        {"half", {half}},
        {"norms", {norms}},
        {"extremes", {extremes}},
        {"defects", {defects}},
        {"camera", {camera}},
        {"signal", {signal_sum<false>, signal_sum<true>}}};
    return jobs;
}
