/* `cbench -complete WORD...`, which the scripts in share/completions/ ask. */
#ifndef RUNNER_COMPLETE_H
#define RUNNER_COMPLETE_H

/* The words follow `cbench` on a command line; the last is being typed, and may be empty. It parses
 * no value and opens no file. Returns an exit status, and prints:
 *
 *     what else the shell should offer: files, directories, programs or nothing
 *     the start of the last word that is settled, such as `-metrics=cpu,`
 *     a line for each way to finish the word: the text after that start, a tab, a description
 */
int complete(char **words);

#endif
