// Reads requests, one a line with tabs between its fields, and answers each with a line of JSON.
// bench/run.py is its user. The first failure ends it, as a fault leaves CUDA unusable.
//
//   bandwidth                          npp usual|tuned JOB
//   host                               cub cumsum|select|difference COUNT
//   time packed|region INPUTS TEXT     difference COUNT
//   prepare packed|region INPUTS TEXT
#include <cstdio>
#include <iostream>
#include <sstream>
#include <stdexcept>

#include "cases.h"

// Counts the bytes read and the bytes written.
static Figures copy_bandwidth()
{
    constexpr size_t size = size_t{1} << 30;
    Buffer memory(size, 2);
    double time = device_microseconds([&](int turn) {
        check(cudaMemcpyAsync(memory.at(turn + 1), memory.at(turn), size, cudaMemcpyDeviceToDevice,
                              cuda_stream()));
    });
    return {{"bytes_a_microsecond", 2.0 * size / time}};
}

static Figures answer(const std::vector<std::string> &fields)
{
    const std::string &kind = fields.at(0);
    if (kind == "bandwidth")
        return copy_bandwidth();
    if (kind == "host")
        return time_host();
    if (kind == "npp")
        return time_npp(fields.at(2), fields.at(1) == "tuned");
    if (kind == "cub")
        return time_cub(fields.at(1), std::stoull(fields.at(2)));
    if (kind == "difference")
        return time_record_difference(std::stoull(fields.at(1)));
    if (kind != "time" && kind != "prepare")
        throw std::runtime_error("no request is named " + kind);
    Program program = {fields.at(2), fields.at(3), fields.at(1) == "region"};
    return kind == "time" ? time_program(program) : time_preparation(program);
}

static void print_json(const Figures &figures)
{
    const char *separator = "";
    std::printf("{");
    for (const auto &[name, value] : figures) {
        std::printf("%s\"%s\": %.10g", separator, name.c_str(), value);
        separator = ", ";
    }
    std::printf("}\n");
    std::fflush(stdout);
}

int main()
{
    try {
        for (std::string line; std::getline(std::cin, line);) {
            std::vector<std::string> fields;
            std::istringstream rest(line);
            for (std::string field; std::getline(rest, field, '\t');)
                fields.push_back(field);
            print_json(answer(fields));
        }
    } catch (const std::exception &failure) {
        std::fprintf(stderr, "%s\n", failure.what());
        return 1;
    }
    return 0;
}
