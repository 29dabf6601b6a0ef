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
    if (spvp_opcode(m, inst) == opcode && !strcmp(spvp_declared_name(m, inst), name)) return inst;
  }
  return 0;
}

// The OpExtension, or 0.
SPVP_INLINE spvp_inst spvp_find_extension(const spvp_module* m, const char* name) {
  return spvp_declared_(m, SPVP_EXTENSIONS, SpvOpExtension, name);
}

SPVP_INLINE void spvp_remove_extension(spvp_module* m, const char* name) {
  spvp_foreach_in (m, SPVP_EXTENSIONS, inst) {
    if (!strcmp(spvp_declared_name(m, inst), name)) spvp_remove(m, inst);
  }
}

// The capability with this name or alias, private ones included; or SpvCapabilityMax.
SPVP_INLINE SpvCapability spvp_capability_named(spvp_module* m, const char* name, size_t length) {
  return m->host->capability_named(m, name, length);
}

// These three add nothing that is already there.

SPVP_INLINE void spvp_add_capability(spvp_module* m, SpvCapability capability) {
  m->host->add_capability(m, capability);
}

SPVP_INLINE void spvp_add_extension(spvp_module* m, const char* name) {
  m->host->declare(m, SPVP_EXTENSIONS, SpvOpExtension, name);
}

// The OpExtInstImport of a set, such as "GLSL.std.450".
SPVP_INLINE spvp_inst spvp_import(spvp_module* m, const char* name) {
  return m->host->declare(m, SPVP_IMPORTS, SpvOpExtInstImport, name);
}

// Names an instruction for debuggers and reflection, unless it has a name.
SPVP_INLINE void spvp_add_name(spvp_module* m, spvp_inst inst, const char* name) {
  m->host->name(m, inst, name, false);
}

// Adds to the end of an instruction's name, if it has one.
SPVP_INLINE void spvp_extend_name(spvp_module* m, spvp_inst inst, const char* suffix) {
  m->host->name(m, inst, suffix, true);
}

#endif
