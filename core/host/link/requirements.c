// Gives a module the capabilities, extensions and version that imported code needs.
//
// The grammar does not show every use of a capability or an extension. So the module gets all that
// the library declares, except those for which the grammar shows a use elsewhere in the library and
// none in the imported code.
#include <string.h>

#include "core/host/link/importer.h"

typedef struct features {
  capability_set capabilities;
  extension_set extensions;
} features;

typedef struct survey {
  importer* im;
  spvp_module* m;
  const spvp_module* library;
  const grammar* g;
  features seen, needed;  // in the whole library, and in what is imported
} survey;

static void require_version(survey* s, uint32_t version, const char* feature) {
  if (spvp_require_version(s->m, version)) return;
  IMPORTER_FAIL(s->im,
                "its %s needs SPIR-V %u.%u, to which the module cannot be raised. Give a "
                "target-env that takes that version, or compile the library for an older one.",
                feature, version >> 16, version >> 8 & 0xFF);
}

// The library may have in its core what the module can only get from an extension.
static void fit_version(survey* s, const grammar_entry* entry) {
  const char* name = grammar_name(s->g, entry);
  if (entry->last_version < s->m->version) {
    IMPORTER_FAIL(s->im, "its %s does not exist in SPIR-V %u.%u. Compile the library for that.",
                  name, s->m->version >> 16, s->m->version >> 8 & 0xFF);
  }
  if (entry->first_version <= s->m->version || entry->first_version > s->library->version) return;
  if (entry->extensions.count) {
    spvp_add_extension(s->m, grammar_extension_name(s->g, grammar_extensions(s->g, entry)[0]));
  } else {
    require_version(s, entry->first_version, name);
  }
}

static void add_enablers(const grammar* g, features* set, const grammar_entry* entry) {
  for (uint32_t i = 0; i < entry->capabilities.count; i++)
    capability_set_add(&set->capabilities, grammar_capabilities(g, entry)[i]);
  for (uint32_t i = 0; i < entry->extensions.count; i++)
    extension_set_add(&set->extensions, grammar_extensions(g, entry)[i]);
}

static void note_entry(survey* s, bool is_imported, const grammar_entry* entry) {
  if (!entry) return;
  add_enablers(s->g, &s->seen, entry);
  // Front ends also declare the capabilities that those imply.
  for (uint32_t i = 0; i < entry->capabilities.count; i++)
    capability_set_declare(s->g, &s->seen.capabilities, grammar_capabilities(s->g, entry)[i]);
  if (!is_imported) return;
  add_enablers(s->g, &s->needed, entry);
  // One that comes with a capability is as old as that capability or its extension.
  if (!entry->capabilities.count || entry->extensions.count || entry->last_version < s->m->version)
    fit_version(s, entry);
}

static void note_width(survey* s, spvp_type type) {
  static const struct {
    SpvOp opcode;
    uint32_t width;
    SpvCapability capability;
  } widths[] = {
      {SpvOpTypeInt, 8, SpvCapabilityInt8},       {SpvOpTypeInt, 16, SpvCapabilityInt16},
      {SpvOpTypeInt, 64, SpvCapabilityInt64},     {SpvOpTypeFloat, 16, SpvCapabilityFloat16},
      {SpvOpTypeFloat, 64, SpvCapabilityFloat64},
  };
  for (size_t i = 0; i < COUNT_OF(widths); i++) {
    if (spvp_opcode(s->library, type) != widths[i].opcode ||
        spvp_width(s->library, type) != widths[i].width) {
      continue;
    }
    capability_set_add(&s->seen.capabilities, widths[i].capability);
    if (s->im->selected[type]) capability_set_add(&s->needed.capabilities, widths[i].capability);
  }
}

static void note_inst(survey* s, spvp_inst inst) {
  const ir_module* library = s->im->library;
  bool is_imported = s->im->selected[inst];
  note_entry(s, is_imported, grammar_opcode(s->g, spvp_opcode(s->library, inst)));
  note_width(s, inst);
  for (uint32_t i = 0; i < spvp_operand_count(s->library, inst); i++) {
    operand_kind kind = ir_kinds(library, inst)[i];
    uint32_t word = spvp_operand(s->library, inst, i);
    if (kind == OPERAND_EXT_INST) {
      note_entry(s, is_imported, grammar_ext_inst(s->g, ir_ext_set(library, inst), word));
    } else if (operand_is_mask(kind)) {
      for (; word; word &= word - 1)
        note_entry(s, is_imported, grammar_enumerant(s->g, kind, word & -word));
    } else if (operand_is_enum(kind)) {
      note_entry(s, is_imported, grammar_enumerant(s->g, kind, word));
    }
  }
}

static bool is_needed(const survey* s, uint32_t capability) {
  if (capability == SpvCapabilityLinkage || capability == SpvCapabilityVulkanMemoryModel ||
      capability == SpvCapabilityVulkanMemoryModelDeviceScope) {
    return false;
  }
  // Most uses of variable pointers are ordinary instructions.
  return capability_set_has(&s->needed.capabilities, capability) ||
         !capability_set_has(&s->seen.capabilities, capability) ||
         capability == SpvCapabilityVariablePointers ||
         capability == SpvCapabilityVariablePointersStorageBuffer;
}

static void add_capability(survey* s, uint32_t capability, bool is_wanted) {
  const grammar_entry* entry = grammar_enumerant(s->g, OPERAND_Capability, capability);
  for (uint32_t i = 0; i < entry->extensions.count; i++) {
    extension_set_add(&s->seen.extensions, grammar_extensions(s->g, entry)[i]);
    if (is_wanted) extension_set_add(&s->needed.extensions, grammar_extensions(s->g, entry)[i]);
  }
  if (!is_wanted || spvp_implies_capability(s->m, capability)) return;
  fit_version(s, entry);
  spvp_add_capability(s->m, capability);
  if (capability == SpvCapabilityPhysicalStorageBufferAddresses) {
    spvp_set_operand(s->m, spvp_first(s->m, SPVP_MEMORY_MODEL), 0,
                     SpvAddressingModelPhysicalStorageBuffer64);
  }
}

static void add_capabilities(survey* s) {
  capability_set implied = {0};
  spvp_foreach_in (s->library, SPVP_CAPABILITIES, inst) {
    uint32_t capability = spvp_capability_value(s->library, inst);
    capability_set_declare(s->g, &implied, capability);
    add_capability(s, capability, is_needed(s, capability));
  }
  // The imported code may need what the library has only through a capability that was left out.
  grammar_table all = grammar_enumerants(s->g, OPERAND_Capability);
  for (uint32_t i = 0; i < all.count; i++) {
    uint32_t capability = all.entries[i].value;
    if (capability_set_has(&implied, capability) &&
        capability_set_has(&s->needed.capabilities, capability)) {
      add_capability(s, capability, is_needed(s, capability));
    }
  }
}

static void add_extensions(survey* s) {
  extension_set_add(&s->seen.extensions, EXTENSION_SPV_KHR_non_semantic_info);
  spvp_foreach_in (s->library, SPVP_EXTENSIONS, inst) {
    const char* name = spvp_declared_name(s->library, inst);
    extension known = grammar_extension_named(s->g, name, strlen(name));
    if (extension_set_has(&s->needed.extensions, known) ||
        !extension_set_has(&s->seen.extensions, known)) {
      spvp_add_extension(s->m, name);
    }
  }
  spvp_foreach_in (s->library, SPVP_IMPORTS, set) {
    if (s->im->selected[set] && spvp_is_non_semantic_set(s->library, set) &&
        s->m->version < SPIRV_VERSION(1, 6)) {
      spvp_add_extension(s->m, "SPV_KHR_non_semantic_info");
    }
  }
}

// SPIR-V 1.4 allows more of OpSelect and NonWritable than older versions do.
static void fit_to_older_rules(survey* s, spvp_inst copy) {
  spvp_module* m = s->m;
  SpvStorageClass storage = spvp_storage_of(m, copy);
  if (spvp_opcode(m, copy) == SpvOpVariable &&
      (storage == SpvStorageClassFunction || storage == SpvStorageClassPrivate)) {
    spvp_undecorate(m, copy, SpvDecorationNonWritable);
  }
  if (spvp_opcode(m, copy) != SpvOpSelect) return;
  spvp_type type = spvp_type_of(m, copy);
  spvp_inst condition = spvp_operand(m, copy, 0);
  if (spvp_lanes(m, type) > spvp_lanes(m, spvp_type_of(m, condition))) {
    spvp_set_operand(m, copy, 0, spvp_condition_for(m, spvp_before(m, copy), type, condition));
  } else if (spvp_lanes(m, type) == 1 && spvp_element_type(m, type, 0)) {
    require_version(s, SPIRV_VERSION(1, 4), "OpSelect of a composite");
  }
}

// The Vulkan memory model says in other ways how invocations share memory.
static void check_memory_model(survey* s, spvp_inst inst) {
  uint32_t own = spvp_operand(s->library, spvp_first(s->library, SPVP_MEMORY_MODEL), 1);
  uint32_t wanted = spvp_operand(s->m, spvp_first(s->m, SPVP_MEMORY_MODEL), 1);
  if (own == wanted) return;
  bool shares = spvp_has_trait(s->library, inst, SPVP_TRAIT_ATOMIC | SPVP_TRAIT_BARRIER) ||
                spvp_is(s->library, inst, SPVP_COHERENT | SPVP_VOLATILE) ||
                spvp_storage_of(s->library, inst) == SpvStorageClassWorkgroup;
  if (!shares && own != SpvMemoryModelOpenCL && wanted != SpvMemoryModelOpenCL) return;
  IMPORTER_FAIL(s->im, "it relies on the memory model %s, and the module has %s.",
                grammar_enumerant_name(s->g, OPERAND_MemoryModel, own),
                grammar_enumerant_name(s->g, OPERAND_MemoryModel, wanted));
}

void importer_add_requirements(importer* im) {
  survey s = {.im = im, .m = &im->ir->view, .library = &im->library->view, .g = im->ir->grammar};
  for (spvp_inst section = SPVP_MEMORY_MODEL; section <= SPVP_FUNCTIONS; section++) {
    for (spvp_inst inst = section; (inst = ir_walk(im->library, section, inst));) {
      if (im->selected[inst]) check_memory_model(&s, inst);
      note_inst(&s, inst);
    }
  }
  add_capabilities(&s);
  add_extensions(&s);
  for (spvp_inst inst = IR_FIRST_HANDLE; inst < s.library->handle_bound; inst++) {
    if (im->selected[inst] && im->copies[inst] >= im->first_new &&
        s.m->version < SPIRV_VERSION(1, 4)) {
      fit_to_older_rules(&s, im->copies[inst]);
    }
  }
}
