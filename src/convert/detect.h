/* Tells an input's format from the first line that only one format has. */
#ifndef CONVERT_DETECT_H
#define CONVERT_DETECT_H

#include "convert/convert.h"

/* Replaces CONVERT_DETECT with a format: Go's, if nothing speaks for another. It reads no further
 * than it must and takes nothing, but blanks out what was printed before a JSON or XML document. */
int detect_format(struct bf_source *source, enum convert_format *format, struct error *err);

#endif
