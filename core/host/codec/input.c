// Tells the forms of a module apart, and brings each to native words.
#include "core/host/codec/input.h"

#include <string.h>

#include "core/host/codec/lexer.h"
#include "core/host/codec/literal.h"
#include "core/host/support/encoding.h"

void swap_words(uint32_t* words, size_t count) {
  for (size_t i = 0; i < count; i++) words[i] = __builtin_bswap32(words[i]);
}

static bool starts_with(const void* bytes, size_t size, const char* prefix) {
  return size >= strlen(prefix) && !memcmp(bytes, prefix, strlen(prefix));
}

static bool is_native(const void* bytes, size_t size) {
  return starts_with(bytes, size, "\x03\x02\x23\x07");
}

static bool is_swapped(const void* bytes, size_t size) {
  return starts_with(bytes, size, "\x07\x23\x02\x03");
}

static bool check_whole_words(size_t size, diag_sink* sink) {
  if (size % 4) {
    diag_error(sink, "The module may be truncated: its %zu bytes are not whole words.", size);
  }
  return size % 4 == 0;
}

static void copy_words(word_vec* words, heap* h, const void* bytes, size_t size) {
  vec_reserve(h, words, size / 4 + 1);
  if (size) memcpy(words->items, bytes, size);
  words->count = (uint32_t)(size / 4);
  if (is_swapped(bytes, size)) swap_words(words->items, words->count);
}

static bool open_source(decoded_text* s, heap* h, const void* bytes, size_t size, diag_sink* sink) {
  if (!decode_text(s, h, bytes, size, sink)) return false;
  if (!memchr(s->bytes, '\0', s->length)) return true;
  diag_error(sink, is_native(bytes, size) || is_swapped(bytes, size)
                       ? "This is a binary module already, not assembly."
                       : "This is not SPIR-V: it does not start with the magic number 0x07230203, "
                         "and is not text in UTF-8, or in UTF-16 with a byte-order mark.");
  return false;
}

bool input_assemble(assembly* out, heap* h, const void* bytes, size_t size,
                    const assemble_options* options, diag_sink* sink) {
  decoded_text s;
  *out = (assembly){0};
  bool done =
      open_source(&s, h, bytes, size, sink) && assemble(out, h, s.bytes, s.length, options, sink);
  heap_free(h, s.converted);
  return done;
}

// Hex text starts with the magic number in one of its spellings.
static bool is_hex(token first) {
  return token_starts_with(first, '0') || token_starts_with(first, 'x') ||
         token_starts_with(first, 'X');
}

static size_t hex_prefix_length(token t) {
  size_t zero = token_starts_with(t, '0');
  return zero < t.length && (t.start[zero] | 0x20) == 'x' ? zero + 1 : 0;
}

// With a prefix, a token is one number of `unit` bytes. Without one, it is pairs of digits.
static bool append_hex(text* bytes, token t, size_t unit) {
  size_t prefix = hex_prefix_length(t);
  size_t digits = t.length - prefix;
  if (prefix ? !digits || digits > 2 * unit : digits % 2) return false;
  uint32_t value = 0;
  for (size_t i = 0; i < digits; i++) {
    uint32_t digit = hex_digit_value(t.start[prefix + i]);
    if (digit > 15) return false;
    value = value << 4 | digit;
    if (!prefix && i % 2) text_add_char(bytes, (char)value);
  }
  if (prefix) text_append(bytes, (const char*)&value, unit);
  return true;
}

// glslang starts its hex text with a comment in the style of C++.
static void skip_comments(lexer* l) {
  while (starts_with(l->current.start, l->current.length, "//")) {
    uint32_t line = l->current.line;
    while (l->current.length && l->current.line == line) lexer_take(l);
  }
}

static bool read_hex(word_vec* words, heap* h, lexer* l, diag_sink* sink) {
  text bytes = {.heap = h};
  size_t unit = l->current.length - hex_prefix_length(l->current) > 2 ? 4 : 1;
  bool done = true;
  while (done && l->current.length) {
    token t = lexer_take(l);
    skip_comments(l);
    done = token_is(t, ',') || append_hex(&bytes, t, unit);
    if (!done) {
      diag_report(sink, DIAG_ERROR, lexer_place(l, t), "Expected a %s in hexadecimal.",
                  unit == 1 ? "byte" : "word");
    }
  }
  done = done && check_whole_words(bytes.length, sink);
  if (done) copy_words(words, h, bytes.bytes, bytes.length);
  text_free(&bytes);
  return done;
}

static bool read_text(input* in, heap* h, decoded_text s, const assemble_options* options,
                      diag_sink* sink) {
  lexer l;
  lexer_start(&l, s.bytes, s.length);
  if (!l.current.length && !memchr(s.bytes, ';', s.length)) {
    diag_error(sink, "The input is empty.");
    return false;
  }
  skip_comments(&l);
  in->form = is_hex(l.current) ? INPUT_HEX : INPUT_ASSEMBLY;
  if (in->form == INPUT_HEX) return read_hex(&in->storage.words, h, &l, sink);
  return assemble(&in->storage, h, s.bytes, s.length, options, sink);
}

bool input_load(input* in, heap* h, const void* bytes, size_t size, const input_options* options,
                diag_sink* sink) {
  input_options chosen = options ? *options : (input_options){0};
  *in = (input){.form = INPUT_BINARY};
  const word_vec* own = &in->storage.words;
  bool swapped = is_swapped(bytes, size);
  if (swapped || is_native(bytes, size)) {
    if (!check_whole_words(size, sink)) return false;
    if (swapped || (uintptr_t)bytes % 4) copy_words(&in->storage.words, h, bytes, size);
  } else {
    decoded_text s;
    bool done =
        open_source(&s, h, bytes, size, sink) && read_text(in, h, s, &chosen.assembly, sink);
    heap_free(h, s.converted);
    if (!done) return false;
  }
  binary_options decoding = {chosen.assembly.grammar, in->storage.lines.items, chosen.keep_unknown};
  bool done = binary_decode(&in->binary, h, own->items ? own->items : bytes,
                            own->items ? own->count : size / 4, &decoding, sink);
  in->binary.swapped = swapped;
  in->binary.source_names = in->storage.names;
  return done;
}

void input_free(input* in, heap* h) {
  binary_free(&in->binary);
  assembly_free(&in->storage, h);
}
