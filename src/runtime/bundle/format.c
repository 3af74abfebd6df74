#include "runtime/bundle/format.h"

#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "cuda/kernel_cache.h"
#include "runtime/bundle/recording.h"

enum { FORMAT = 1 };
static const char MAGIC[] = "weft-bundle";

/* The numbers before a kernel's code. */
enum { KEY_LOW, KEY_HIGH, ARCHITECTURE, COMPILER, KERNEL_NUMBERS };

static void write_input(struct field_writer *writer, const weft_port *input)
{
    const weft_view *layout = &input->layout;
    write_text_field(writer, "input", input->name ? input->name : "");
    write_text_field(writer, "type", weft_type_name(layout->type));
    write_numbers_field(writer, "shape", layout->shape, layout->rank);
    write_numbers_field(writer, "strides", layout->strides, layout->rank);
    write_text_field(writer, "axes", layout->axes[0] ? layout->axes : nullptr);
}

static void write_output(struct field_writer *writer, const weft_bundle_output *output)
{
    write_text_field(writer, "output", output->name);
    if (stride_count(output))
        write_numbers_field(writer, "strides", output->strides, stride_count(output));
    write_text_field(writer, "in-place-of", output->in_place_of);
    write_text_field(writer, "overlaps", output->overlaps);
}

static void write_programs(struct field_writer *writer, const weft_bundle_contents *contents)
{
    write_numbers_field(writer, MAGIC, &(int64_t){FORMAT}, 1);
    write_text_field(writer, "architectures", contents->architectures);
    for (int i = 0; i < contents->program_count; i++) {
        const weft_bundle_program *program = &contents->programs[i];
        write_text_field(writer, "program", program->name);
        write_text_field(writer, "text", program->text);
        for (int input = 0; input < program->input_count; input++)
            write_input(writer, &program->inputs[input]);
        for (int output = 0; output < program->output_count; output++)
            write_output(writer, &program->outputs[output]);
    }
    write_checksum(writer);
}

static void write_kernels(struct field_writer *writer, const weft_bundle *bundle)
{
    struct digest surroundings = kernel_surroundings();
    write_text_field(writer, "weft", weft_version());
    write_field(writer, "surroundings", &surroundings, sizeof surroundings);
    for (int i = 0; i < bundle->contents.kernel_count; i++) {
        const struct bundled_kernel *kernel = &bundle->kernels[i];
        const int64_t numbers[KERNEL_NUMBERS] = {[KEY_LOW] = (int64_t)kernel->key.low,
                                                 [KEY_HIGH] = (int64_t)kernel->key.high,
                                                 [ARCHITECTURE] = kernel->architecture,
                                                 [COMPILER] = kernel->compiler};
        write_numbers_field(writer, "kernel", numbers, KERNEL_NUMBERS);
        write_field(writer, "cubin", kernel->cubin, kernel->size);
    }
    write_checksum(writer);
}

weft_status format_write(const weft_bundle *bundle, char **bytes, size_t *size, weft_error *error)
{
    struct field_writer writer = {};
    writer.out = open_memstream(&writer.bytes, &writer.size);
    if (!writer.out)
        return fail_no_memory(error);
    write_programs(&writer, &bundle->contents);
    write_kernels(&writer, bundle);
    bool lost = ferror(writer.out);
    lost |= fclose(writer.out) != 0;
    *bytes = writer.bytes;
    *size = writer.size;
    return lost || !*bytes ? fail_no_memory(error) : WEFT_OK;
}

/* The functions that take one give false for bytes that they cannot read. */
struct reading {
    struct field_reader fields;
    struct arena *arena;
    bool out_of_memory;
};

static void *allocate(struct reading *reading, size_t count, size_t size)
{
    void *memory = arena_allocate(reading->arena, count, size);
    reading->out_of_memory |= !memory;
    return memory;
}

/* A terminated and aligned copy of the next field's value; NULL unless it has that key. */
static const char *read_copy(struct reading *reading, const char *key, size_t *size)
{
    struct field field;
    if (!read_field(&reading->fields, key, &field))
        return nullptr;
    char *copy = allocate(reading, field.size + 1, 1);
    *size = field.size;
    return copy ? memcpy(copy, field.value, field.size) : nullptr;
}

static const char *read_text(struct reading *reading, const char *key)
{
    size_t size;
    return read_copy(reading, key, &size);
}

/* How many there are; `absent` unless the next field has that key. */
static int read_numbers(struct reading *reading, const char *key, int64_t *numbers, int most,
                        int absent)
{
    struct field field;
    return read_field(&reading->fields, key, &field) ? field_numbers(&field, numbers, most)
                                                     : absent;
}

static weft_type type_named(const char *name)
{
    for (weft_type type = WEFT_BOOL; name && type < WEFT_RECORD; type++)
        if (strcmp(name, weft_type_name(type)) == 0)
            return type;
    return WEFT_NO_TYPE;
}

static bool read_layout(struct reading *reading, weft_view *layout)
{
    layout->type = type_named(read_text(reading, "type"));
    layout->rank = read_numbers(reading, "shape", layout->shape, WEFT_MAX_RANK, -1);
    int strides = read_numbers(reading, "strides", layout->strides, WEFT_MAX_RANK, -1);
    const char *axes = read_text(reading, "axes");
    int letters = snprintf(layout->axes, sizeof layout->axes, "%s", axes ? axes : "");
    return strides == layout->rank && letters <= WEFT_MAX_RANK && !weft_view_check(layout, nullptr);
}

static bool read_program(struct reading *reading, weft_bundle_program *program, weft_port **inputs,
                         weft_bundle_output **outputs)
{
    program->name = read_text(reading, "program");
    program->text = read_text(reading, "text");
    program->inputs = *inputs;
    program->outputs = *outputs;
    for (const char *name; (name = read_text(reading, "input")); program->input_count++) {
        weft_port *input = (*inputs)++;
        input->name = *name ? name : nullptr;
        if (!read_layout(reading, &input->layout))
            return false;
    }
    for (const char *name; (name = read_text(reading, "output")); program->output_count++) {
        weft_bundle_output *output = (*outputs)++;
        output->name = name;
        if (read_numbers(reading, "strides", output->strides, WEFT_MAX_RANK, 0) < 0)
            return false;
        output->in_place_of = read_text(reading, "in-place-of");
        output->overlaps = read_text(reading, "overlaps");
    }
    return program->name && program->text;
}

static void *allocate_for_fields(struct reading *reading, const char *key, size_t size)
{
    return allocate(reading, (size_t)count_fields(reading->fields, key), size);
}

static bool read_programs(struct reading *reading, weft_bundle_contents *contents)
{
    weft_bundle_program *programs = allocate_for_fields(reading, "program", sizeof *programs);
    weft_port *inputs = allocate_for_fields(reading, "input", sizeof *inputs);
    weft_bundle_output *outputs = allocate_for_fields(reading, "output", sizeof *outputs);
    contents->programs = programs;
    contents->program_count = count_fields(reading->fields, "program");
    contents->architectures = read_text(reading, "architectures");
    bool sound = contents->architectures && !reading->out_of_memory;
    for (int i = 0; sound && i < contents->program_count; i++)
        sound = read_program(reading, &programs[i], &inputs, &outputs);
    return sound && reading->fields.at == reading->fields.end;
}

static weft_status verdict(const struct reading *reading, bool sound, weft_error *error)
{
    if (reading->out_of_memory)
        return fail_no_memory(error);
    return sound ? WEFT_OK : fail(error, WEFT_BAD_BUNDLE, "is damaged or cut short");
}

bool format_starts(const char *bytes, size_t size)
{
    return size >= strlen(MAGIC) && memcmp(bytes, MAGIC, strlen(MAGIC)) == 0;
}

weft_status format_read_programs(weft_bundle *bundle, struct field_reader *rest, weft_error *error)
{
    const char *bytes = bundle->contents.bytes;
    *rest = (struct field_reader){bytes, bytes, bytes + bundle->contents.size};
    if (!format_starts(bytes, bundle->contents.size))
        return fail(error, WEFT_BAD_BUNDLE, "is damaged, or is no weft bundle");
    struct reading reading = {.arena = &bundle->arena};
    int64_t format = 0;
    bool sound =
        read_part(rest, &reading.fields) && read_numbers(&reading, MAGIC, &format, 1, 0) == 1;
    if (sound && format > FORMAT)
        return fail(error, WEFT_BAD_BUNDLE, "has format %lld, which needs a later weft than %s",
                    (long long)format, weft_version());
    return verdict(&reading, sound && read_programs(&reading, &bundle->contents), error);
}

static bool read_kernels(struct reading *reading, weft_bundle *bundle)
{
    struct bundled_kernel *kernels = allocate_for_fields(reading, "kernel", sizeof *kernels);
    int64_t numbers[KERNEL_NUMBERS];
    bundle->kernels = kernels;
    while (kernels &&
           read_numbers(reading, "kernel", numbers, KERNEL_NUMBERS, 0) == KERNEL_NUMBERS) {
        struct bundled_kernel *kernel = &kernels[bundle->contents.kernel_count++];
        kernel->key = (struct digest){(uint64_t)numbers[KEY_LOW], (uint64_t)numbers[KEY_HIGH]};
        kernel->architecture = (int32_t)numbers[ARCHITECTURE];
        kernel->compiler = (int32_t)numbers[COMPILER];
        kernel->cubin = read_copy(reading, "cubin", &kernel->size);
        if (!kernel->cubin)
            return false;
    }
    return reading->fields.at == reading->fields.end;
}

weft_status format_read_kernels(weft_bundle *bundle, struct field_reader *rest, weft_error *error)
{
    struct reading reading = {.arena = &bundle->arena};
    bool sound = read_part(rest, &reading.fields) && rest->at == rest->end;
    const char *version = sound ? read_text(&reading, "weft") : nullptr;
    if (!version)
        return verdict(&reading, false, error);
    if (strcmp(version, weft_version()) != 0)
        return fail(error, WEFT_BAD_BUNDLE, "was built by weft %.40s, and this is weft %s", version,
                    weft_version());
    struct digest surroundings = kernel_surroundings();
    struct field field;
    if (!read_field(&reading.fields, "surroundings", &field) || field.size != sizeof surroundings ||
        memcmp(field.value, &surroundings, field.size) != 0)
        return fail(error, WEFT_BAD_BUNDLE, "was built by another build of weft %s", version);
    return verdict(&reading, read_kernels(&reading, bundle), error);
}
