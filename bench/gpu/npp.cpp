#include <stdexcept>

#include "cases.h"
#include "npp_jobs.h"

void check(NppStatus status)
{
    if (status != NPP_SUCCESS)
        throw std::runtime_error("NPP gave status " + std::to_string(status));
}

static NppStreamContext stream_context()
{
    cudaDeviceProp device;
    check(cudaGetDeviceProperties(&device, 0));
    NppStreamContext npp = {};
    npp.hStream = cuda_stream();
    npp.nMultiProcessorCount = device.multiProcessorCount;
    npp.nMaxThreadsPerMultiProcessor = device.maxThreadsPerMultiProcessor;
    npp.nMaxThreadsPerBlock = device.maxThreadsPerBlock;
    npp.nSharedMemPerBlock = device.sharedMemPerBlock;
    npp.nCudaDevAttrComputeCapabilityMajor = device.major;
    npp.nCudaDevAttrComputeCapabilityMinor = device.minor;
    check(cudaStreamGetFlags(npp.hStream, &npp.nStreamFlags));
    return npp;
}

Figures time_npp(const std::string &job, bool tuned)
{
    const NppJob &sequences = npp_jobs().at(job);
    SequenceMaker make = tuned ? sequences.tuned : sequences.usual;
    if (!make)
        return {};
    return {{"microseconds", device_microseconds(make(stream_context()))}};
}
