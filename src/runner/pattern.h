/* Go's -bench and -skip patterns: alternatives cut at `|`, each a path of regexps cut at `/`. */
#ifndef RUNNER_PATTERN_H
#define RUNNER_PATTERN_H

#include "util/error.h"

/* PARTIAL: all of the name matches, and the pattern goes on to its sub-benchmarks. */
enum match { MATCH_NONE, MATCH_PARTIAL, MATCH_FULL };

struct pattern;

struct pattern *pattern_compile(const char *text, struct error *err);
enum match pattern_match(const struct pattern *pattern, const char *name);
void pattern_free(struct pattern *pattern);

#endif
