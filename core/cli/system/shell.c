// Nothing can be escaped inside single quotes, so a quote closes them, stands alone and reopens
// them.
#include "core/cli/system/shell.h"

void add_shell_word(text* out, const char* word) {
  text_add_char(out, '\'');
  for (; *word; word++) {
    if (*word == '\'') text_add(out, "'\\'");
    text_add_char(out, *word);
  }
  text_add_char(out, '\'');
}
