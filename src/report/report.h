/* A page to publish, in HTML or Markdown. */
#ifndef REPORT_REPORT_H
#define REPORT_REPORT_H

#include "pprof/call_tree.h"
#include "stat/collection.h"

struct report_profile {
    const char *name;
    struct call_tree tree;
};

struct report {
    const char *title;
    const struct tables *flat;   /* see report_regroup */
    const struct tables *tables; /* regrouped and summarized */
    const facts *facts;
    const strings *problems; /* what the figures lack */
    const strings *warnings; /* why they may mislead */
    const struct report_profile *profiles;
    size_t profile_count;
};

void report_html(const struct report *report, struct buf *out);
void report_markdown(const struct report *report, struct buf *out);

#endif
