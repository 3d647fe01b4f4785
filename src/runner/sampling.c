#include "runner/sampling.h"

#include "pprof/dump_reader.h"
#include "runner/cli.h"

#include <math.h>

/* The standard error of the total that 25 samples of small blocks give. */
#define MOST_ERROR 0.2

/* A block much larger than the rate is always sampled, so even one such sample is exact. */
static void add_stack(struct sampling *sampling, const struct dump_stack *stack, int64_t rate)
{
    double objects = stack->values[0], bytes = stack->values[1];
    if (!(objects > 0 && bytes > 0))
        return;
    double size = bytes / objects, chance = -expm1(-size / (double)rate);
    sampling->samples += objects * chance;
    sampling->bytes += bytes;
    sampling->variance += bytes * size * (1 - chance) / chance;
}

void sampling_add(struct sampling *sampling, const struct buf *dumps, int64_t rate)
{
    struct parsed_dump dump;
    struct error unused; /* profiles_add warns of it */
    for (size_t done = 0; done < dumps->len;) {
        if (dump_parse(&dump, dumps->data + done, dumps->len - done, &unused) != 0)
            break;
        sampling->recorded |= dump.begin.kind == DUMP_HEAP;
        for (size_t i = 0; dump.begin.kind == DUMP_HEAP && i < dump.stacks.len; i++)
            add_stack(sampling, &dump.stacks.at[i].head, rate);
        done += dump.size;
        dump_free(&dump);
    }
}

void sampling_warn_if_sparse(const struct sampling *sampling, int64_t rate)
{
    if (!sampling->recorded ||
        (sampling->bytes > 0 && sqrt(sampling->variance) <= MOST_ERROR * sampling->bytes))
        return;
    long samples = lround(sampling->samples);
    cli_warn("the heap profile has %ld sample%s, at one per %lld bytes, which is too few to trust; "
             "-memprofilerate 1 records every allocation",
             samples, samples == 1 ? "" : "s", (long long)rate);
}
