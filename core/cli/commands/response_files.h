// Response files, which hold arguments that are too many for a command line.
#ifndef CORE_CLI_COMMANDS_RESPONSE_FILES_H
#define CORE_CLI_COMMANDS_RESPONSE_FILES_H

#include "core/cli/commands/cli.h"

// Whether a word has the form @FILE, and is not itself the name of a file.
bool names_response_file(const char* word);

// Replaces the @FILE at an index by the words in that file, and notes the file in `c`. Returns
// false after reporting an error.
bool expand_response_file(cli* c, path_vec* words, uint32_t index);

#endif
