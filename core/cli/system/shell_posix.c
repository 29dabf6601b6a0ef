// Nothing can be escaped inside single quotes, so a quote closes them, stands alone and reopens
// them.
#include "core/cli/system/shell.h"

#include <string.h>

#define PLAIN_LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_./"

static const char* runner[] = {"/bin/sh", "--"};

const shell_customs shell = {".sh", "sh ", {runner, COUNT_OF(runner), 0}, "cc -shared -fPIC"};

void add_shell_path(text* out, const char* path) {
  text_add_char(out, '\'');
  for (; *path; path++) {
    if (*path == '\'') text_add(out, "'\\'");
    text_add_char(out, *path);
  }
  text_add_char(out, '\'');
}

void add_shell_path_if_needed(text* out, const char* path) {
  (path[strspn(path, PLAIN_LETTERS)] ? add_shell_path : text_add)(out, path);
}

void add_shell_script(text* out, const char* program, const char* arguments) {
  text_add(out, "#!/bin/sh\ncd -- \"$(dirname -- \"$0\")\" || exit 2\nexec ");
  add_shell_path(out, program);
  text_format(out, " %s \"$@\"\n", arguments);
}
