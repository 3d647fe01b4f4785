/* The decode workloads in a plain program, with no harness: something to check a benchmark's
 * figures against. See docs/exec.md. */
#include "fixtures.h"
#include "remote_write.h"
#include "varints.h"

#include <errno.h>
#include <getopt.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { VARINT_COUNT = 2000, EXIT_USAGE = 2 };

static const char usage[] =
    "usage: verify_decode [--case NAME] [--iters N] [--retain K]\n"
    "  --case NAME  varints_2000, remote_write_200 or remote_write_2000 (the default)\n"
    "  --iters N    how many times to decode it (default 1000)\n"
    "  --retain K   keep the latest K requests alive (default 0)\n";

struct options {
    const struct workload *workload;
    size_t iterations, retain;
};

struct workload {
    const char *name;
    const struct fixture *input;
    bool (*run)(const struct fixture *input, const struct options *options);
};

static bool run_varints(const struct fixture *input, const struct options *options)
{
    uint64_t values[VARINT_COUNT];
    size_t count;
    for (size_t i = 0; i < options->iterations; i++) {
        if (varints_decode(input->data, input->size, values, VARINT_COUNT, &count) != VARINTS_OK)
            return false;
        /* Or link-time optimisation could drop the work. */
        __asm__ volatile("" : : "r"(values) : "memory");
    }
    return true;
}

static bool run_remote_write(const struct fixture *input, const struct options *options)
{
    size_t slots = options->retain < options->iterations ? options->retain : options->iterations;
    rw_request **ring = slots ? calloc(slots, sizeof(rw_request *)) : NULL;
    bool ok = ring || !slots;
    for (size_t i = 0; i < options->iterations && ok; i++) {
        rw_request *request = remote_write_decode(input->data, input->size);
        ok = request != NULL;
        remote_write_free(ring ? ring[i % slots] : request);
        if (ring)
            ring[i % slots] = request;
    }
    for (size_t i = 0; ring && i < slots; i++)
        remote_write_free(ring[i]);
    free(ring);
    return ok;
}

static const struct workload workloads[] = {
    {"remote_write_2000", &fixture_remote_write_2000, run_remote_write},
    {"remote_write_200", &fixture_remote_write_200, run_remote_write},
    {"varints_2000", &fixture_varints_2000, run_varints},
};

static bool parse_case(const char *name, struct options *options)
{
    for (size_t i = 0; i < sizeof workloads / sizeof *workloads; i++) {
        if (!strcmp(workloads[i].name, name)) {
            options->workload = &workloads[i];
            return true;
        }
    }
    fprintf(stderr, "verify_decode: no case \"%s\"\n", name);
    return false;
}

static bool parse_count(const char *text, size_t *count)
{
    char *end;
    errno = 0;
    *count = strtoul(text, &end, 10);
    if (*text >= '0' && *text <= '9' && !*end && !errno)
        return true;
    fprintf(stderr, "verify_decode: \"%s\" is not a count\n", text);
    return false;
}

int main(int argc, char **argv)
{
    static const struct option known[] = {{"case", required_argument, NULL, 'c'},
                                          {"iters", required_argument, NULL, 'i'},
                                          {"retain", required_argument, NULL, 'r'},
                                          {"help", no_argument, NULL, 'h'},
                                          {0}};
    struct options options = {workloads, .iterations = 1000};
    bool ok = true;
    for (int option; ok && (option = getopt_long(argc, argv, "h", known, NULL)) != -1;) {
        if (option == 'h')
            return fputs(usage, stdout) == EOF;
        ok = (option == 'c' && parse_case(optarg, &options)) ||
             (option == 'i' && parse_count(optarg, &options.iterations)) ||
             (option == 'r' && parse_count(optarg, &options.retain));
    }
    if (ok && options.retain && options.workload->run == run_varints) {
        fputs("verify_decode: varints allocate nothing to retain\n", stderr);
        ok = false;
    }
    if (!ok || optind < argc) {
        fputs(usage, stderr);
        return EXIT_USAGE;
    }
    /* Success prints nothing: stdout's buffer would be an allocation that is not the decoder's. */
    if (options.workload->run(options.workload->input, &options))
        return EXIT_SUCCESS;
    fputs("verify_decode: the input is malformed, or memory ran out\n", stderr);
    return EXIT_FAILURE;
}
