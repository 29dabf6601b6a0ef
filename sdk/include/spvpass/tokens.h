// Splitting the text of an option into tokens.
#ifndef SPVPASS_TOKENS_H
#define SPVPASS_TOKENS_H

#include <spvpass/host.h>
#include <string.h>

#define SPVP_WHITE_SPACE " \t\r\n"

// A piece of a text, which has no terminator of its own.
typedef struct spvp_token {
  const char* text;
  size_t length;
} spvp_token;

SPVP_INLINE bool spvp_token_is(spvp_token token, const char* text) {
  return strlen(text) == token.length && !memcmp(token.text, text, token.length);
}

SPVP_INLINE spvp_token spvp_first_token_(const char* text, const char* separators) {
  text += strspn(text, separators);
  spvp_token token = {text, strcspn(text, separators)};
  return token;
}

// The pieces of a string between any of the separating characters, leaving out empty ones.
// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a name being declared.
#define spvp_foreach_token(string, separators, token)                          \
  for (spvp_token token = spvp_first_token_(string, separators); token.length; \
       token = spvp_first_token_(token.text + token.length, separators))
// NOLINTEND(bugprone-macro-parentheses)

#endif
