/* -threshold: which comparisons are regressions, and which could not be judged. */
#ifndef STAT_GATE_H
#define STAT_GATE_H

#include "stat/tables.h"

struct limit {
    char *unit;    /* tidied; NULL for all units that have no limit of their own */
    double amount; /* a fraction of the baseline, or so much of the unit */
    bool relative;
};

typedef VEC(struct limit) limits;

/* Reads "5%" or "sec/op=5%,allocs/op=0", and adds them. A later limit on a unit wins. */
int gate_parse(const char *text, limits *out, struct error *err);
void gate_free(limits *all);
/* NULL if the unit is not gated. */
const struct limit *gate_limit(const limits *all, const char *unit);

/* One sentence each. */
struct findings {
    strings regressions;
    strings unjudged;
    strings remarks; /* to be said, though they fail nothing */
};

void gate_judge(const limits *all, const struct tables *tables, struct findings *findings);
void findings_free(struct findings *findings);

#endif
