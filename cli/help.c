/* weft help and weft devices. */
#include <string.h>

#include "commands.h"
#include "problem.h"

enum { LINE_WIDTH = 90, FAMILY_WIDTH = 14 };

void print_usage(FILE *file)
{
    fputs(
        "Usage:\n"
        "  weft run     PROGRAM [INPUT...] [-o [NAME=]FILE]...   save or print the outputs\n"
        "  weft batch   PROGRAM FILE|FOLDER... [NAME=SOURCE]... [-o [NAME=]PATTERN]...\n"
        "                                                        the same for many files\n"
        "  weft explain PROGRAM [INPUT...] [--source] [--instructions]\n"
        "                                                        show the fused stages\n"
        "  weft bench   PROGRAM [INPUT...] [--json]              time it on cold data\n"
        "  weft bundle build PROGRAM [INPUT...] [--and PROGRAM [INPUT...]]... --arch LIST -o FILE\n"
        "                                                        compile kernels ahead of time\n"
        "  weft bundle rebuild FILE [--arch LIST] [-o FILE]\n"
        "  weft bundle show FILE\n"
        "  weft help [OPERATION]\n"
        "  weft devices\n"
        "  weft --version\n"
        "\n"
        "PROGRAM is text, such as 'resize(256, 256) | gray', or -f FILE, or\n"
        "--bundle FILE [--name NAME].\n"
        "INPUT is [NAME=]SOURCE. SOURCE is an image, a .npy file, FILE:TYPE:SHAPE for raw\n"
        "bytes, or TYPE:SHAPE, such as u8:1080x1920x3, for random data.\n"
        "PATTERN is a folder, or a path with {name}, {ext} or {folder}: 'small/{name}.png'.\n"
        "\n"
        "Options:\n"
        "  -f, --file FILE        the program's file, or - for standard input\n"
        "  -o, --output [NAME=]FILE\n"
        "                         save an output, in the format that the extension names\n"
        "  --device DEVICE        cpu, cuda, cuda:N or auto (the default: a GPU where one works)\n"
        "  --threads N            CPU threads (default: every processor)\n"
        "  --max-pixels N         the largest image to decode (default: 2147483648)\n"
        "For batch:\n"
        "  --as NAME              the files' name in the program (default: the unnamed input)\n"
        "  -r, --recursive        take subfolders too\n"
        "  --raw TYPE:SHAPE       the files are raw bytes\n"
        "  -j, --jobs N           files at a time (default: one more than the threads)\n"
        "  --overwrite            replace outputs that exist\n"
        "  --skip-existing        keep outputs that exist\n"
        "  --replace-inputs       let a file's output replace that file\n"
        "  --stats                end with the time, and the counts of plans and kernels\n"
        "For each program of bundle build:\n"
        "  --name NAME            its name (default: its file's)\n"
        "  --pitch [NAME=]BYTES   the distance between the rows of an input or output\n"
        "  --in-place [OUT=]IN    an output will take the memory of an input\n",
        file);
}

static void print_operations(void)
{
    printf("\nOperations ('weft help NAME' describes one):");
    const char *family = "";
    int column = 0;
    for (int i = 0; weft_operation_at(i); i++) {
        const weft_operation *operation = weft_operation_at(i);
        bool new_family = strcmp(operation->family, family) != 0;
        family = operation->family;
        if (new_family || column + (int)strlen(operation->name) > LINE_WIDTH)
            column = printf("\n  %-*s", FAMILY_WIDTH, new_family ? family : "");
        column += printf(" %s", operation->name);
    }
    putchar('\n');
}

static void print_parameter(const weft_parameter *parameter)
{
    static const char *const kinds[] = {
        [WEFT_TAKES_VALUE] = "an array or a constant",
        [WEFT_TAKES_INTEGER] = "a whole number",
        [WEFT_TAKES_NUMBER] = "a number",
        [WEFT_TAKES_FLAG] = "true or false",
        [WEFT_TAKES_CHOICE] = "one of",
        [WEFT_TAKES_TYPE] = "a type",
        [WEFT_TAKES_INTEGERS] = "a list of whole numbers",
        [WEFT_TAKES_WORD] = "a word",
        [WEFT_TAKES_OPERATOR] = "the name of an operation on two values",
    };
    printf("  %-12s %s", parameter->name, kinds[parameter->kind]);
    for (int i = 0; parameter->kind == WEFT_TAKES_CHOICE && parameter->choices[i]; i++)
        printf("%s %s", i ? "," : "", parameter->choices[i]);
    if (parameter->fallback)
        printf(" (default: %s)", parameter->fallback);
    putchar('\n');
}

static void print_operation(const weft_operation *operation)
{
    printf("%s(", operation->name);
    for (const weft_parameter *each = operation->parameters; each->name; each++)
        printf("%s%s%s", each == operation->parameters ? "" : ", ", each->name,
               each->fallback ? "=" : "");
    printf(")\n\n%s\n\n", operation->summary);
    for (const weft_parameter *each = operation->parameters; each->name; each++)
        print_parameter(each);
}

bool print_help(const char *topic)
{
    if (!topic) {
        print_usage(stdout);
        print_operations();
        return true;
    }
    weft_spelling spelling = {.wrong = topic, .length = strlen(topic)};
    for (int i = 0; weft_operation_at(i); i++) {
        if (strcasecmp(topic, weft_operation_at(i)->name) == 0) {
            print_operation(weft_operation_at(i));
            return true;
        }
        weft_spelling_offer(&spelling, weft_operation_at(i)->name);
    }
    report_unknown("operation", &spelling, "'weft help' lists them");
    return false;
}

static bool print_device(weft_device device, const char *name)
{
    weft_device_info info;
    weft_error error;
    if (!succeeded(weft_device_describe(device, &info, &error), error.message))
        return false;
    printf("%-8s %s, %s, %d %s, %.1f GiB\n", name, info.name, info.features, info.processors,
           device.kind == WEFT_CPU ? "threads" : "multiprocessors",
           (double)info.memory / (1 << 30));
    if (info.problem.status != WEFT_OK)
        printf("%-8s unusable: %s\n", "", info.problem.message);
    return true;
}

bool print_devices(void)
{
    bool done = print_device((weft_device){WEFT_CPU, 0}, "cpu");
    int count;
    weft_error error;
    if (weft_gpu_count(&count, &error) != WEFT_OK)
        printf("%-8s none: %s\n", "cuda", error.message);
    for (int i = 0; i < count; i++) {
        char name[24];
        snprintf(name, sizeof name, "cuda:%d", i);
        done &= print_device((weft_device){WEFT_CUDA, i}, name);
    }
    return done;
}
