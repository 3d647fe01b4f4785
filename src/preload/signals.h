/* The shim's signal handlers stand in for the default action, and the program sees SIG_DFL in their
 * place: Python, for one, installs its own handler only over that. A handler that the program
 * installs always wins. */
#ifndef PRELOAD_SIGNALS_H
#define PRELOAD_SIGNALS_H

/* At start-up, after the CPU profiler is loaded. */
void signals_start(void);

/* After the report: dies of a signal that another thread took meanwhile, which exec would lose. */
void signals_before_exec(void);

#endif
