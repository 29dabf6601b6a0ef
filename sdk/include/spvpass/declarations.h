// Adding what stands at the head of a module: capabilities, extensions, imports and names.
#ifndef SPVPASS_DECLARATIONS_H
#define SPVPASS_DECLARATIONS_H

#include <spvpass/semantics.h>
#include <stdio.h>

// Appends the words of a literal string.
SPVP_INLINE void spvp_push_string(spvp_module* m, spvp_list* words, const char* text) {
  size_t length = strlen(text);
  for (size_t at = 0; at <= length; at += 4) {
    uint32_t word = 0;
    memcpy(&word, text + at, length - at < 4 ? length - at : 4);
    spvp_push(m, words, word);
  }
}

SPVP_INLINE spvp_inst spvp_declared_(const spvp_module* m, spvp_inst section, SpvOp opcode,
                                     const char* name) {
  spvp_foreach_in (m, section, inst) {
    if (spvp_opcode(m, inst) == opcode && !strcmp(spvp_string(m, inst, 0), name)) return inst;
  }
  return 0;
}

// The OpExtension, or 0.
SPVP_INLINE spvp_inst spvp_find_extension(const spvp_module* m, const char* name) {
  return spvp_declared_(m, SPVP_EXTENSIONS, SpvOpExtension, name);
}

SPVP_INLINE void spvp_remove_extension(spvp_module* m, const char* name) {
  spvp_foreach_in (m, SPVP_EXTENSIONS, inst) {
    if (!strcmp(spvp_string(m, inst, 0), name)) spvp_remove(m, inst);
  }
}

SPVP_INLINE spvp_inst spvp_declare_(spvp_module* m, spvp_inst section, SpvOp opcode,
                                    const char* name) {
  spvp_inst known = spvp_declared_(m, section, opcode, name);
  if (known) return known;
  spvp_list words = {NULL, 0, 0};
  spvp_push_string(m, &words, name);
  return spvp_emit_span(m, spvp_at_end(m, section), opcode, 0, spvp_list_span(&words));
}

// These three add nothing that is already there.

SPVP_INLINE void spvp_add_capability(spvp_module* m, SpvCapability capability) {
  if (spvp_has_capability(m, capability)) return;
  spvp_emit(m, spvp_at_end(m, SPVP_CAPABILITIES), SpvOpCapability, 0, capability);
}

SPVP_INLINE void spvp_add_extension(spvp_module* m, const char* name) {
  spvp_declare_(m, SPVP_EXTENSIONS, SpvOpExtension, name);
}

// The OpExtInstImport of a set, such as "GLSL.std.450".
SPVP_INLINE spvp_inst spvp_import(spvp_module* m, const char* name) {
  return spvp_declare_(m, SPVP_IMPORTS, SpvOpExtInstImport, name);
}

// Names an instruction for debuggers and reflection, unless it has a name.
SPVP_INLINE void spvp_add_name(spvp_module* m, spvp_inst inst, const char* name) {
  if (spvp_name(m, inst)) return;
  spvp_list words = {NULL, 0, 0};
  spvp_push(m, &words, inst);
  spvp_push_string(m, &words, name);
  spvp_emit_span(m, spvp_at_end(m, SPVP_NAMES), SpvOpName, 0, spvp_list_span(&words));
}

// Adds to the end of an instruction's name, if it has one.
SPVP_INLINE void spvp_extend_name(spvp_module* m, spvp_inst inst, const char* suffix) {
  spvp_foreach_attachment (m, inst, use) {
    spvp_inst name = spvp_user(m, use);
    if (spvp_opcode(m, name) != SpvOpName) continue;
    size_t size = strlen(spvp_string(m, name, 1)) + strlen(suffix) + 1;
    uint32_t count = (uint32_t)(1 + (size + 3) / 4);
    uint32_t* words = spvp_alloc(m, uint32_t, count);
    if (!words) return;
    words[0] = inst;
    snprintf((char*)(words + 1), size, "%s%s", spvp_string(m, name, 1), suffix);
    spvp_rewrite_span(m, name, SpvOpName, 0, spvp_span_of(words, count));
    return;
  }
}

#endif
