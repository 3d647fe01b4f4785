#ifndef PPROF_DEMANGLE_H
#define PPROF_DEMANGLE_H

/* A C++ name as pprof shows it, without return type, parameters or template arguments. Other names,
 * and all where libstdc++ is missing, stay as they are. The caller frees the result. */
char *demangle(const char *name);

#endif
