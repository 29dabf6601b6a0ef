// Passes keep the ids of the values that they leave, so an id of the input means the same value.
#include "core/lab/case_listing.h"

#include <string.h>

#include "core/codec/disassemble.h"

// Maps each result of the input to the `%name` that its line starts with.
static id_names source_names(arena* a, const binary* input, const char* source) {
  id_names names = {.of_id = {.heap = a->heap}};
  uint32_t line = 1;
  for (uint32_t i = 0; i < input->inst_count; i++) {
    for (; line < input->lines[i]; line++) source += strcspn(source, "\n") + 1;
    source += strspn(source, " \t");
    if (!input->insts[i].result || *source != '%') continue;
    size_t length = strcspn(++source, " \t\r\n=");
    vec_push(a->heap, &names.names, arena_string(a, source, length));
    *hash_map_slot(&names.of_id, input->insts[i].result) = names.names.count;
  }
  return names;
}

// Gives the other results of the output the disassembler's names, kept apart from the source's.
static void name_new_values(arena* a, id_names* names, const binary* output) {
  hash_map taken = {.heap = a->heap};
  for (uint32_t i = 0; i < output->inst_count; i++) {
    uint32_t id = output->insts[i].result;
    if (!hash_map_get(&names->of_id, id)) continue;
    text name = {.heap = a->heap};
    id_names_append(&name, names, id);
    *hash_map_slot_bytes(&taken, name.bytes, name.length) = 1;
  }
  id_names friendly;
  id_names_build(&friendly, output);
  for (uint32_t i = 0; i < output->inst_count; i++) {
    uint32_t id = output->insts[i].result;
    if (!id || hash_map_get(&names->of_id, id)) continue;
    text name = {.heap = a->heap};
    id_names_append(&name, &friendly, id);
    while (hash_map_get_bytes(&taken, name.bytes, name.length)) text_add(&name, "_new");
    vec_push(a->heap, &names->names, text_string(&name));
    *hash_map_slot(&names->of_id, id) = names->names.count;
  }
  id_names_free(&friendly);
}

const char* case_listing(arena* a, const binary* output, const binary* input, const char* source) {
  id_names names = input ? source_names(a, input, source) : (id_names){.of_id = {.heap = a->heap}};
  name_new_values(a, &names, output);
  text listing = {.heap = a->heap};
  for (uint32_t i = 0; i < output->inst_count; i++) {
    disassemble_inst(&listing, output, &names, &output->insts[i]);
    text_add_char(&listing, '\n');
  }
  return text_string(&listing);
}
