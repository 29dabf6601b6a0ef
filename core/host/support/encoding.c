// Tells the encoding by the byte-order mark, and leaves the conversion to the system.
#include "core/host/support/encoding.h"

#include <string.h>
#include "core/host/platform/strings.h"

static bool starts_with(const void* bytes, size_t size, const char* mark) {
  return size >= strlen(mark) && !memcmp(bytes, mark, strlen(mark));
}

static bool convert_utf16(decoded_text* t, heap* h, diag_sink* sink) {
  size_t room = t->length / 2 * 3;
  t->converted = heap_resize(h, NULL, room);
  bool done = os_convert_utf16(t->bytes, t->length, t->converted, &room);
  t->bytes = t->converted;
  t->length = room;
  if (!done) diag_error(sink, "Cannot convert the text from UTF-16. Save it as UTF-8.");
  return done;
}

bool decode_text(decoded_text* out, heap* h, const void* bytes, size_t size, diag_sink* sink) {
  size_t mark = starts_with(bytes, size, "\xEF\xBB\xBF") ? 3 : 0;
  *out = (decoded_text){size ? (const char*)bytes + mark : "", size - mark, NULL};
  bool utf16 = starts_with(bytes, size, "\xFF\xFE") || starts_with(bytes, size, "\xFE\xFF");
  return !utf16 || convert_utf16(out, h, sink);
}

bool file_read_text(heap* h, const char* path, size_t limit, file_contents* contents,
                    diag_sink* sink) {
  file_contents saved;
  if (!file_read_at_most(h, path, limit, &saved, sink)) return false;
  diag_sink about_file = {.report = sink->report, .user = sink->user, .file = path};
  decoded_text t;
  if (decode_text(&t, h, saved.bytes, saved.size, &about_file) && memchr(t.bytes, 0, t.length)) {
    diag_error(&about_file, "This is not text in UTF-8, or in UTF-16 with a byte-order mark.");
  }
  *contents = (file_contents){0};
  if (!about_file.errors) {
    *contents =
        (file_contents){memcpy(heap_zeroed(h, t.length + 1, 1), t.bytes, t.length), t.length};
  }
  heap_free(h, t.converted);
  heap_free(h, saved.bytes);
  sink->errors += about_file.errors;
  return !about_file.errors;
}

const char* lookalike_advice(const char* bytes, size_t length) {
  static const char quote[] = " The text has a curly quote: use a straight one.";
  static const char dash[] = " The text has a long dash: use hyphens.";
  static const char invisible[] = " The text has an invisible character: type it again.";
  static const char* const rows[][2] = {
      {"\u00A0", " The text has a no-break space: use a plain one."},
      {"\u2018", quote},
      {"\u2019", quote},
      {"\u201C", quote},
      {"\u201D", quote},
      {"\u2013", dash},
      {"\u2014", dash},
      {"\u2212", dash},
      {"\u200B", invisible},
      {"\uFEFF", invisible},
  };
  for (size_t i = 0; length && i < COUNT_OF(rows); i++) {
    if (os_find_in_bytes(bytes, length, rows[i][0])) return rows[i][1];
  }
  return "";
}
