// Writes each entry by its kind's fields. Groups, instructions and uses recurse, at most two levels
// deep.
#include "core/cli/yaml/record_write.h"

#include "core/cli/yaml/emitter.h"
#include "core/host/grammar/grammar.h"
#include "core/host/pipeline/record_file.h"
#include "core/host/support/printable.h"

// NOLINTBEGIN(misc-no-recursion)

static void write_fields(emitter* e, spvp_array fields, const uint32_t** at);

static void write_parts(emitter* e, const spvp_field* field, const uint32_t** at) {
  emit_map(e, EMIT_FLOW);
  write_fields(e, record_field_parts(field), at);
  emit_end(e);
}

static void write_items(emitter* e, const spvp_field* field, const uint32_t** at) {
  bool has_groups = field->type == SPVP_FIELD_GROUPS;
  (field->type == SPVP_FIELD_ID_MAP ? emit_map : emit_list)(e, has_groups ? EMIT_BLOCK : EMIT_FLOW);
  for (uint32_t count = *(*at)++; count; count--) {
    if (has_groups) {
      write_parts(e, field, at);
    } else {
      emit_number(e, *(*at)++);
    }
  }
  emit_end(e);
}

static void write_value(emitter* e, const spvp_field* field, const uint32_t** at) {
  // A private opcode is written as its number, so that reading a record needs no grammar.
  if (field->type == SPVP_FIELD_OPCODE && grammar_opcode(NULL, **at)) {
    emit_text(e, grammar_opcode_name(NULL, *(*at)++));
  } else if (field->type == SPVP_FIELD_INST || field->type == SPVP_FIELD_USE) {
    write_parts(e, field, at);
  } else if (field->type < SPVP_FIELD_IDS) {
    emit_number(e, *(*at)++);
  } else {
    write_items(e, field, at);
  }
}

static void write_fields(emitter* e, spvp_array fields, const uint32_t** at) {
  const spvp_field* field = fields.items;
  for (uint32_t i = 0; i < fields.count; i++) {
    if (field[i].optional && !**at) {
      *at += record_blank_words(field[i].type);
      continue;
    }
    emit_text(e, field[i].name);
    write_value(e, &field[i], at);
  }
}

// NOLINTEND(misc-no-recursion)

static void write_spares(emitter* e, const record_entry* entry) {
  emit_text(e, SPARE_IDS_KEY);
  emit_map(e, EMIT_FLOW);
  emit_text(e, "first");
  emit_number(e, entry->first_spare);
  emit_text(e, "count");
  emit_number(e, entry->spare_count);
  emit_end(e);
}

// A plugin's version may be any text, and a record must not be lost for that.
static void write_plugin(emitter* e, const plugin* p) {
  char version[256];
  emit_map(e, EMIT_FLOW);
  emit_text(e, "name");
  emit_text(e, p->name);
  emit_text(e, "version");
  emit_text(e, printable_copy(version, sizeof version, p->version));
  emit_end(e);
}

static void write_plugins(emitter* e, const fuzz_record* record) {
  plugin_vec written = {0};
  emit_text(e, "plugins");
  emit_list(e, EMIT_FLOW);
  for (uint32_t i = 0; i < record->count; i++) {
    const plugin* p = record->items[i].kind->plugin;
    bool is_new = record->items[i].kind != &record_declaration;
    for (uint32_t j = 0; j < written.count; j++) is_new &= written.items[j] != p;
    if (!is_new) continue;
    vec_push(emitter_heap(e), &written, p);
    write_plugin(e, p);
  }
  emit_end(e);
  vec_free(emitter_heap(e), &written);
}

static void write_record(emitter* e, const void* data) {
  const fuzz_record* record = data;
  emit_text(e, "version");
  emit_number(e, 1);
  write_plugins(e, record);
  emit_text(e, "transformations");
  emit_list(e, EMIT_BLOCK);
  for (uint32_t i = 0; i < record->count; i++) {
    const record_entry* entry = &record->items[i];
    emit_map(e, EMIT_BLOCK);
    emit_text(e, KIND_KEY);
    emit_text(e, export_written_name(entry->kind));
    const uint32_t* at = entry->words.items;
    write_fields(e, entry->kind->transformation.fields, &at);
    if (entry->spare_count) write_spares(e, entry);
    emit_end(e);
  }
  emit_end(e);
}

// A record's strings are printable, or are names that the plugin loader has checked, so none can be
// refused.
void record_format(const fuzz_record* record, text* out) {
  emit_document(out, &(diag_sink){0}, write_record, record);
}

bool record_write(const fuzz_record* record, heap* h, const char* path, diag_sink* sink) {
  text yaml = {.heap = h};
  record_format(record, &yaml);
  bool written = file_write(path, yaml.bytes, yaml.length, sink);
  text_free(&yaml);
  return written;
}
