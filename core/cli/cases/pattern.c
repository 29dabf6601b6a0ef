// A backtracking matcher whose only choices are where the pattern starts and what each `...` takes.
#include "core/cli/cases/pattern.h"

#include <string.h>
#include "core/host/platform/strings.h"

#define BLANKS " \t\r"

static const char* word_end(const char* at) {
  if (*at != '"') return at + strcspn(at, BLANKS "\n");
  for (at++; *at && *at != '"'; at++) {
    if (*at == '\\' && at[1]) at++;
  }
  return *at ? at + 1 : at;
}

line_words line_words_take(arena* a, const char** cursor) {
  line_words words = {0};
  const char* at = *cursor + strspn(*cursor, BLANKS);
  while (*at && *at != '\n') {
    const char* end = word_end(at);
    vec_push(a->heap, &words, arena_string(a, at, (size_t)(end - at)));
    at = end + strspn(end, BLANKS);
  }
  *cursor = *at ? at + 1 : at;
  return words;
}

static bool match_word(heap* h, const char* wanted, const char* word, capture_vec* captures) {
  if (!pattern_is_capture(wanted)) {
    bool has_wildcard = wanted[0] != '"' && strchr(wanted, '*');
    return has_wildcard ? os_matches_wildcards(wanted, word) : !strcmp(wanted, word);
  }
  for (uint32_t i = 0; i < captures->count; i++) {
    if (!strcmp(captures->items[i].name, wanted)) return !strcmp(captures->items[i].word, word);
  }
  vec_push(h, captures, (capture){wanted, word});
  return true;
}

// A place to resume from: the next word of each side, and the captures that were bound by then.
typedef struct choice {
  uint32_t wanted, word, captures;
} choice;

typedef VEC(choice) choice_vec;

// Matches from `at`, with every `...` empty, and notes the longer ones as choices.
static bool match_from(heap* h, line_words pattern, line_words line, choice at,
                       capture_vec* captures, choice_vec* choices) {
  for (; at.wanted < pattern.count; at.wanted++) {
    const char* wanted = pattern.items[at.wanted];
    bool at_end = at.word == line.count;
    if (!strcmp(wanted, "...")) {
      if (!at_end) vec_push(h, choices, (choice){at.wanted, at.word + 1, captures->count});
    } else if (!strcmp(wanted, "$")) {
      if (!at_end) return false;
    } else if (at_end || !match_word(h, wanted, line.items[at.word++], captures)) {
      return false;
    }
  }
  return true;
}

bool pattern_match(heap* h, line_words pattern, line_words line, capture_vec* captures) {
  uint32_t bound = captures->count;
  choice_vec choices = {0};
  for (uint32_t start = line.count; start--;) vec_push(h, &choices, (choice){0, start, bound});
  bool matched = false;
  while (choices.count && !matched) {
    choice at = vec_pop(&choices);
    captures->count = at.captures;
    matched = match_from(h, pattern, line, at, captures, &choices);
  }
  if (!matched) captures->count = bound;
  vec_free(h, &choices);
  return matched;
}
