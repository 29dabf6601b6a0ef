// Reads option values as YAML spells them, the same in any locale.
#include "core/host/plugin/option_value.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "core/host/platform/strings.h"
#include "core/host/support/digest.h"
#include "core/host/support/text.h"
#include "core/host/support/vec.h"

static bool has_range(const spvp_option* option) { return option->min || option->max; }

static bool parse_bool(const char* spelling, int64_t* value) {
  static const char spellings[][6] = {"false", "true", "False", "True", "FALSE", "TRUE"};
  for (size_t i = 0; i < COUNT_OF(spellings); i++) {
    *value = (int64_t)(i % 2);
    if (!strcmp(spelling, spellings[i])) return true;
  }
  return false;
}

static bool parse_integer(const spvp_option* option, const char* spelling, int64_t* value) {
  char* end = NULL;
  errno = 0;
  *value = strtoll(spelling, &end, strpbrk(spelling, "xX") ? 16 : 10);
  if (errno || end == spelling || *end) return false;
  return !has_range(option) || (*value >= option->min && *value <= option->max);
}

static bool parse_float(const char* spelling, double* value) {
  char* end = NULL;
  *value = os_parse_double(spelling, &end);
  return end != spelling && !*end;
}

static bool parse_word(const char* words, const char* spelling, int64_t* index) {
  for (*index = 0;; words++, ++*index) {
    size_t length = strcspn(words, "|");
    if (length == strlen(spelling) && !memcmp(words, spelling, length)) return true;
    words += length;
    if (!*words) return false;
  }
}

bool option_parse(const spvp_option* option, const char* spelling, spvp_value* value) {
  *value = (spvp_value){.string = "", .key = ""};
  spvp_option_type type = option_item_type(option);
  if (type == SPVP_OPTION_BOOL) return parse_bool(spelling, &value->integer);
  if (type == SPVP_OPTION_INT) return parse_integer(option, spelling, &value->integer);
  if (type == SPVP_OPTION_FLOAT) return parse_float(spelling, &value->real);
  value->string = spelling;
  return type != SPVP_OPTION_ENUM || parse_word(option->default_value, spelling, &value->integer);
}

const char* const* option_words(arena* a, const spvp_option* option) {
  const char* at = option->default_value;
  const char** words = ARENA_NEW(a, const char*, strlen(at) + 2);
  for (uint32_t i = 0;; i++, at++) {
    words[i] = arena_string(a, at, strcspn(at, "|"));
    at += strlen(words[i]);
    if (!*at) return words;
  }
}

const char* option_default(arena* a, const spvp_option* option) {
  if (option_item_type(option) != SPVP_OPTION_ENUM) return option->default_value;
  return option->type == SPVP_OPTION_ENUM ? option_words(a, option)[0] : "";
}

static const char* describe_words(arena* a, const char* const* words) {
  text list = {.heap = a->heap};
  for (uint32_t i = 0; words[i]; i++)
    text_format(&list, "%s%s", !i ? "" : words[i + 1] ? ", " : " or ", words[i]);
  const char* description = arena_format(a, "%s", text_string(&list));
  text_free(&list);
  return description;
}

const char* option_describe_item(arena* a, const spvp_option* option) {
  static const char* const types[] = {
      [SPVP_OPTION_BOOL] = "true or false",
      [SPVP_OPTION_INT] = "an integer",
      [SPVP_OPTION_FLOAT] = "a number",
      [SPVP_OPTION_STRING] = "a string",
      [SPVP_OPTION_PATH] = "the path of a file",
      [SPVP_OPTION_TEXT_PATH] = "the path of a text file",
      [SPVP_OPTION_MODULE] = "the path of a module",
  };
  spvp_option_type type = option_item_type(option);
  if (type == SPVP_OPTION_ENUM) return describe_words(a, option_words(a, option));
  if (type != SPVP_OPTION_INT || !has_range(option)) return types[type];
  return arena_format(a, "an integer from %" PRId64 " to %" PRId64, option->min, option->max);
}

const char* option_describe(arena* a, const spvp_option* option) {
  const char* item = option_describe_item(a, option);
  if (option_is_list(option)) return arena_format(a, "a list, where each item is %s", item);
  return option_is_map(option) ? arena_format(a, "a map, where each value is %s", item) : item;
}

// Comparing the bits tells the two zeros apart.
static uint64_t real_bits(const spvp_value* value) {
  uint64_t bits = 0;
  memcpy(&bits, &value->real, sizeof bits);
  return bits;
}

// An option's items have none of their own, so neither this nor digest_of recurses.
static bool equal_but_for_items(const spvp_value* a, const spvp_value* b) {
  return a->integer == b->integer && real_bits(a) == real_bits(b) && a->count == b->count &&
         !strcmp(a->string, b->string) && !strcmp(a->key, b->key) && a->size == b->size &&
         (a->bytes == b->bytes || !a->size || !memcmp(a->bytes, b->bytes, a->size));
}

bool option_values_equal(const spvp_value* a, const spvp_value* b, uint32_t count) {
  for (uint32_t i = 0; i < count; i++) {
    if (!equal_but_for_items(&a[i], &b[i])) return false;
    for (uint32_t j = 0; j < a[i].count; j++) {
      if (!equal_but_for_items(a[i].items[j], b[i].items[j])) return false;
    }
  }
  return true;
}

static uint64_t digest_of(uint64_t digest, const spvp_value* value) {
  digest = digest_mix(digest_mix(digest, (uint64_t)value->integer), real_bits(value));
  digest = digest_mix(digest_string(digest, value->key), value->count);
  // A file counts by its contents, and not by its path.
  if (value->bytes) return digest_bytes(digest, value->bytes, value->size);
  return digest_string(digest, value->string);
}

uint64_t option_values_digest(uint64_t digest, const spvp_value* values, uint32_t count) {
  for (uint32_t i = 0; i < count; i++) {
    digest = digest_of(digest, &values[i]);
    for (uint32_t j = 0; j < values[i].count; j++) digest = digest_of(digest, values[i].items[j]);
  }
  return digest;
}
