// Scans assembly text. A line ends with LF, CRLF or CR.
#include "core/host/codec/lexer.h"

enum { PLAIN, BLANK, COMMENT, PUNCTUATION, QUOTE, ESCAPE };

static const uint8_t CLASSES[256] = {
    [' '] = BLANK,       ['\t'] = BLANK,      ['\r'] = BLANK,      ['\n'] = BLANK, [';'] = COMMENT,
    [','] = PUNCTUATION, ['('] = PUNCTUATION, [')'] = PUNCTUATION, ['"'] = QUOTE,  ['\\'] = ESCAPE,
};

static bool is_line_break(char c) { return c == '\n' || c == '\r'; }

static bool ends_line(const char* at, const char* end) {
  return *at == '\n' || (*at == '\r' && (at + 1 == end || at[1] != '\n'));
}

static const char* skip_blanks(lexer* l, const char* at, const char* end) {
  while (at < end) {
    if (*at == ' ') {
      at++;
    } else if (*at == ';') {
      while (at < end && !is_line_break(*at)) at++;
    } else if (CLASSES[(uint8_t)*at] == BLANK) {
      l->line += ends_line(at++, end);
    } else {
      break;
    }
  }
  return at;
}

static const char* skip_word(lexer* l, const char* at, const char* end) {
  for (bool quoted = false; at < end; at++) {
    uint8_t class = CLASSES[(uint8_t)*at];
    if (class == PLAIN) continue;
    if (class < QUOTE && !quoted) break;
    if (class == QUOTE) quoted = !quoted;
    if (class == ESCAPE && at + 1 < end) at++;
    l->line += ends_line(at, end);
  }
  return at;
}

static token scan(lexer* l) {
  const char* start = skip_blanks(l, l->at, l->end);
  uint32_t line = l->line;
  bool alone = start < l->end && CLASSES[(uint8_t)*start] == PUNCTUATION;
  l->at = alone ? start + 1 : skip_word(l, start, l->end);
  return (token){start, (size_t)(l->at - start), line};
}

void lexer_start(lexer* l, const char* source, size_t length) {
  *l = (lexer){.source = source, .at = source, .end = source + length, .line = 1};
  l->current = scan(l);
  l->following = scan(l);
}

token lexer_take(lexer* l) {
  token taken = l->current;
  l->current = l->following;
  l->following = scan(l);
  return taken;
}

diag_place lexer_place(const lexer* l, token t) {
  uint32_t column = 1;
  for (const char* at = t.start; at > l->source && !is_line_break(at[-1]); at--) {
    column += (at[-1] & 0xC0) != 0x80;
  }
  return (diag_place){NULL, t.line, column};
}
