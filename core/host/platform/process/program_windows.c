// The C library gives arguments and variables in the code page, which lacks most scripts. So these
// are read in UTF-16, and converted into blocks that last as long as the process.
#include <fcntl.h>
#include <io.h>
#include <stdlib.h>
#include <string.h>

#include "core/host/platform/process/program.h"
#include "core/host/platform/windows_internal.h"

// The C library exports and documents this, but no header declares it.
_CRTIMP int __wgetmainargs(int* count, wchar_t*** words, wchar_t*** variables,
                           int expands_wildcards, int* startup_info);

static void* or_end(void* block) {
  static const char message[] = "spvpass: error: Out of memory.\n";
  if (block) return block;
  os_write_all(OS_STDERR, message, strlen(message));
  end_process(EXIT_FAILURE);
}

void program_decode_arguments(int* count, char*** words) {
  wchar_t **wide = NULL, **variables = NULL;
  __wgetmainargs(count, &wide, &variables, false, &(int){0});
  or_end(wide);
  *words = or_end(calloc((size_t)*count + 1, sizeof **words));
  for (int i = 0; i < *count; i++) (*words)[i] = or_end(to_utf8(wide[i]));
}

bool program_path(char path[OS_PATH_MAX]) { return module_path(NULL, path); }

typedef struct variable {
  struct variable* next;
  char* value;
} variable;

// Each value is kept once, however often it is asked for.
static const char* keep(char* value) {
  static variable* kept;
  for (const variable* v = kept; v; v = v->next) {
    if (strcmp(v->value, value) != 0) continue;
    free(value);
    return v->value;
  }
  variable* added = or_end(malloc(sizeof *added));
  *added = (variable){kept, value};
  kept = added;
  return value;
}

const char* program_variable(const char* name) {
  wchar_t* wide_name = or_end(to_utf16(name));
  const wchar_t* value = _wgetenv(wide_name);
  free(wide_name);
  return value ? keep(or_end(to_utf8(value))) : NULL;
}

void program_unset_variable(const char* name) { _putenv_s(name, ""); }

const char program_temporary_variable[] = "TMP";

const char* program_temporary_folder(void) {
  static char folder[OS_PATH_MAX];
  wchar_t wide[MAX_PATH + 1];
  if (!GetTempPathW(MAX_PATH + 1, wide) || !narrow_path(wide, folder)) return ".";
  // The path ends in a separator.
  folder[strlen(folder) - 1] = '\0';
  return folder;
}

int program_enter_folder(const char* path) {
  wide_path wide;
  int error = widen_path(path, &wide);
  return error ? error : errno_unless(SetCurrentDirectoryW(wide.text));
}

// What is printed through the C library gets no carriage returns, and a console learns to obey the
// sequences for colours and progress bars.
void program_prepare_streams(void) {
  for (os_stream stream = OS_STDOUT; stream <= OS_STDERR; stream++) {
    _setmode(stream, _O_BINARY);
    DWORD mode = 0;
    if (GetConsoleMode(handle_of(stream), &mode))
      SetConsoleMode(handle_of(stream), mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
  }
}
