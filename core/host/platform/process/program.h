// This program's own file, environment, working folder and standard streams.
#ifndef CORE_HOST_PLATFORM_PROCESS_PROGRAM_H
#define CORE_HOST_PLATFORM_PROCESS_PROGRAM_H

#include "core/host/platform/path.h"

// Replaces the arguments of `main` by ones in UTF-8, where the system gives another encoding.
void program_decode_arguments(int* count, char*** words);

// Writes the real path of the program's file.
bool program_path(char path[OS_PATH_MAX]);

// Returns the value of an environment variable, or NULL if it is not set.
const char* program_variable(const char* name);
void program_unset_variable(const char* name);

// The variable that chooses the temporary folder.
extern const char program_temporary_variable[];
// Returns the folder that the user or the system has chosen for temporary files.
const char* program_temporary_folder(void);
// Changes the working folder. Returns 0, or an errno value.
int program_enter_folder(const char* path);

// Makes the standard streams safe to use. Call it before any file is opened.
void program_prepare_streams(void);

#endif
