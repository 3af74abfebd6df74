// Prints 70, from program text.
#include <iostream>
#include <memory>
#include <string>
#include <weft/weft.h>

template <typename T>
using owner = std::unique_ptr<T, void (*)(T *)>;

static int report(const char *message)
{
    std::cerr << message << '\n';
    return 1;
}

int main()
{
    weft_error error;
    weft_stream *created;
    if (weft_stream_create(&created, weft_device{WEFT_CPU, 0}, nullptr, &error))
        return report(error.message);
    owner<weft_stream> stream(created, weft_stream_destroy);
    owner<weft_pipeline> pipeline(weft_pipeline_create(stream.get()), weft_pipeline_destroy);

    const std::string text = "i32[1, 2, 3, 4] | multiply(7) | sum";
    weft_text_outputs *recorded;
    if (weft_text_record(pipeline.get(), text.data(), text.size(), nullptr, 0, &recorded, &error))
        return report(error.message);
    owner<weft_text_outputs> outputs(recorded, weft_text_outputs_destroy);

    weft_array *finished;
    if (weft_finish(outputs->items[0].value, &finished))
        return report(weft_message(pipeline.get()));
    owner<weft_array> total(finished, weft_array_destroy);
    std::cout << *static_cast<const int64_t *>(weft_array_view(total.get())->data) << '\n';
}
