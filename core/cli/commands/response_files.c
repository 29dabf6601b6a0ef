// Splits a response file into words. The rules take what Ninja and Bazel write for a POSIX shell as
// well as what they write for Windows, so a backslash is special only in front of a quote.
#include "core/cli/commands/response_files.h"

#include <string.h>

#include "core/host/support/encoding.h"

enum { MAX_FILE_SIZE = 16 << 20, MAX_FILES = 64 };

#define SEPARATORS " \t\r\n"

bool names_response_file(const char* word) { return word[0] == '@' && word[1] && !os_exists(word); }

// Copies a run of backslashes, and returns what follows. In front of a quote each pair of them
// stands for one, and an odd one makes the quote an ordinary character.
static const char* read_backslashes(const char* at, char open_quote, text* word) {
  size_t count = strspn(at, "\\");
  char next = at[count];
  bool escapes = open_quote != '\'' && (next == '"' || (next == '\'' && !open_quote));
  text_append(word, at, escapes ? count / 2 : count);
  if (!escapes || count % 2 == 0) return at + count;
  text_add_char(word, next);
  return at + count + 1;
}

// Returns the end of the word, or NULL if its line ends inside quotes.
static const char* read_word(const char* at, text* word) {
  char open_quote = 0;
  while (!strchr(open_quote ? "\r\n" : SEPARATORS, *at)) {
    if (*at == '\\') {
      at = read_backslashes(at, open_quote, word);
    } else if (*at == open_quote) {
      open_quote = 0;
      at++;
    } else if (!open_quote && (*at == '"' || *at == '\'')) {
      open_quote = *at++;
    } else {
      text_add_char(word, *at++);
    }
  }
  return open_quote ? NULL : at;
}

// If such a line were split like any other, the flags that its writer meant to turn off would
// count.
static bool looks_like_comment(const char* start, const char* word) {
  if (*word != '#') return false;
  if (strchr(SEPARATORS, word[1])) return true;
  while (word > start && strchr(" \t", word[-1])) word--;
  return word == start || strchr("\r\n", word[-1]);
}

static bool refuse_word(cli* c, const char* path, const char* start, const char* word,
                        const char* problem) {
  diag_place place = {.file = path, .line = 1};
  for (const char* at = start; at < word; at++) place.line += *at == '\n';
  diag_report(c->sink, DIAG_ERROR, place, "%s", problem);
  return false;
}

static bool split_words(cli* c, const char* path, const char* start, path_vec* words) {
  text word = {.heap = c->heap};
  for (const char* at = start; *(at += strspn(at, SEPARATORS));) {
    if (looks_like_comment(start, at)) {
      return refuse_word(c, path, start, at,
                         "A response file cannot have comments.\n  Remove this one, or put a name "
                         "that starts with # in quotes.");
    }
    word.length = 0;
    const char* end = read_word(at, &word);
    if (!end) {
      return refuse_word(
          c, path, start, at,
          "A quote is not closed on this line of the response file.\n  Put a name that has an "
          "apostrophe in double quotes, and double a backslash that comes before a closing one.");
    }
    vec_push(c->heap, words, arena_string(c->arena, word.bytes, word.length));
    at = end;
  }
  text_free(&word);
  return true;
}

bool expand_response_file(cli* c, path_vec* words, uint32_t index) {
  const char* path = words->items[index] + 1;
  if (c->response_files.count == MAX_FILES) {
    diag_error(c->sink, "A command may read at most %d response files. Does '%s' name itself?",
               MAX_FILES, path);
    return false;
  }
  vec_push(c->heap, &c->response_files, path);
  file_contents contents;
  if (!file_read_text(c->heap, path, MAX_FILE_SIZE, &contents, c->sink)) {
    diag_report(c->sink, DIAG_NOTE, (diag_place){0},
                "The argument '@%s' was taken for a response file, as it starts with @.", path);
    return false;
  }
  path_vec expanded = {0};
  for (uint32_t i = 0; i < index; i++) vec_push(c->heap, &expanded, words->items[i]);
  if (!split_words(c, path, contents.bytes, &expanded)) return false;
  for (uint32_t i = index + 1; i < words->count; i++) vec_push(c->heap, &expanded, words->items[i]);
  heap_free(c->heap, contents.bytes);
  vec_free(c->heap, words);
  *words = expanded;
  return true;
}
