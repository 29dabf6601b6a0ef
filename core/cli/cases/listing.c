// Passes keep the ids of the values that they leave, so an id of the input means the same value.
#include "core/cli/cases/listing.h"

#include <string.h>

#include "core/host/codec/disassemble.h"

static id_names source_names(arena* a, const binary* input) {
  id_names names = {.of_id = {.heap = a->heap}};
  for (uint32_t i = 0; input && i < input->inst_count; i++) {
    uint32_t id = input->insts[i].result;
    const char* name = id_names_get(input->source_names, id);
    if (name) id_names_set(&names, id, name);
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
    id_names_set(names, id, text_string(&name));
  }
  id_names_free(&friendly);
}

const char* case_listing(arena* a, const binary* output, const binary* input) {
  id_names names = source_names(a, input);
  name_new_values(a, &names, output);
  text listing = {.heap = a->heap};
  for (uint32_t i = 0; i < output->inst_count; i++) {
    disassemble_inst(&listing, output, &names, &output->insts[i]);
    text_add_char(&listing, '\n');
  }
  return text_string(&listing);
}
