// Commands for cmd.exe. No path holds a double quote, and inside those only a percent sign means
// anything. The commands that are built into cmd.exe take a slash for the start of a flag.
#include <string.h>

#include "core/cli/system/shell.h"

#define PLAIN_LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_./\\:~"

const shell_customs shell = {".cmd", "", {0}, "gcc -shared"};

// `percent` is how a percent sign is written, which differs between a command line and a script.
static void add_path(text* out, const char* path, const char* quote, const char* percent) {
  text_add(out, quote);
  for (; *path; path++) {
    if (*path == '%') {
      text_add(out, percent);
    } else {
      text_add_char(out, *path == '/' ? '\\' : *path);
    }
  }
  text_add(out, quote);
}

void add_shell_path(text* out, const char* path) { add_path(out, path, "\"", "\"^%\""); }

void add_shell_path_if_needed(text* out, const char* path) {
  if (path[strspn(path, PLAIN_LETTERS)]) {
    add_shell_path(out, path);
  } else {
    add_path(out, path, "", "");
  }
}

static bool is_ascii(const char* string) {
  while (*string && (unsigned char)*string < 0x80) string++;
  return !*string;
}

// cmd.exe reads each line in the console's code page, so that is UTF-8 for this one line.
static void add_program_variable(text* out, const char* program) {
  if (!is_ascii(program)) {
    text_add(out, "for /f \"tokens=2 delims=:.\" %%p in ('chcp') do set page=%%p\r\n");
    text_add(out, "chcp 65001 >nul\r\n");
  }
  text_add(out, "set \"program=");
  add_path(out, program, "", "%%");
  text_add(out, "\"\r\n");
  if (!is_ascii(program)) text_add(out, "chcp %page% >nul\r\n");
  // Without a console there is no code page to change, and the path comes out wrong.
  text_add(out, "if not exist \"%program%\" set program=spvpass\r\n");
}

void add_shell_script(text* out, const char* program, const char* arguments) {
  text_add(out, "@echo off\r\nsetlocal\r\ncd /d \"%~dp0\"\r\nif errorlevel 1 exit /b 2\r\n");
  add_program_variable(out, program);
  text_format(out, "\"%%program%%\" %s %%*\r\nexit /b %%errorlevel%%\r\n", arguments);
}
