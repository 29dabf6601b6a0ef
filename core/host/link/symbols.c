// Matches imports with definitions by name and type, and reports those that are missing, doubled or
// mismatched. glslang exports all the overloads of a function under one name, so one module may
// define a name for several types.
#include <string.h>

#include "core/host/codec/write.h"
#include "core/host/ir/edit.h"
#include "core/host/link/linkage.h"
#include "core/host/link/linker.h"

typedef struct symbol {
  const char* name;
  SpvLinkageType linkage;
  const linked_module* module;
  spvp_inst original, inst;  // in that module, and in the result
  uint32_t earlier;          // the definition of the same name before it, as in `latest`
} symbol;

typedef struct resolver {
  linker* l;
  VEC(symbol) definitions, imports;
  hash_map latest;  // from a name to the index of its last definition, plus one
} resolver;

static const symbol* definition_at(const resolver* r, uint32_t number) {
  return number ? &r->definitions.items[number - 1] : NULL;
}

static const symbol* latest_definition(const resolver* r, const char* name) {
  return definition_at(r, hash_map_get_bytes(&r->latest, name, strlen(name)));
}

static spvp_type type_of_symbol(const spvp_module* m, spvp_inst inst) {
  return spvp_opcode(m, inst) == SpvOpFunction ? spvp_operand(m, inst, 1) : spvp_type_of(m, inst);
}

static bool types_match(linker* l, const symbol* a, const symbol* b) {
  const spvp_module* m = &l->ir->view;
  return merger_types_match(&l->merger, type_of_symbol(m, a->inst), type_of_symbol(m, b->inst));
}

static const char* type_text(linker* l, const symbol* s) {
  text out = {.heap = l->arena.heap};
  write_inst_text(s->module->ir, type_of_symbol(&s->module->ir->view, s->original), &out);
  return text_string(&out);
}

static void report_mismatch(linker* l, const symbol* s, const symbol* definition) {
  LINKER_ERROR(l, s->module,
               "The symbol '%s' has another type in '%s'. The types must agree in all their parts "
               "and decorations.\n  here:  %s\n  there: %s",
               s->name, definition->module->input->name, type_text(l, s), type_text(l, definition));
}

static void replace(linker* l, const symbol* s, const symbol* definition) {
  const spvp_module* m = &l->ir->view;
  if (!link_decorations_match(m, s->inst, definition->inst)) {
    LINKER_ERROR(l, s->module, "The symbol '%s' has other decorations in '%s'. They must agree.",
                 s->name, definition->module->input->name);
    return;
  }
  merge_types(&l->merger, type_of_symbol(m, s->inst), type_of_symbol(m, definition->inst));
  merger_replace(&l->merger, s->inst, definition->inst);
}

static bool gives_way(const symbol* s, const symbol* old) {
  return s->linkage == SpvLinkageTypeWeakAMD ||
         (s->linkage == SpvLinkageTypeLinkOnceODR && old->linkage == SpvLinkageTypeLinkOnceODR);
}

// Whether an earlier definition of its name leaves no place for this one.
static bool is_redefinition(resolver* r, const symbol* s) {
  linker* l = r->l;
  for (const symbol* old = latest_definition(r, s->name); old;
       old = definition_at(r, old->earlier)) {
    bool matches = types_match(l, s, old);
    if (old->module == s->module && !matches) continue;
    if (old->module != s->module && l->options->make_variants) continue;
    if (!gives_way(s, old)) {
      LINKER_ERROR(l, s->module,
                   "The symbol '%s' is already defined in '%s'. Remove or rename one.", s->name,
                   old->module->input->name);
    } else if (matches) {
      replace(l, s, old);
    } else {
      report_mismatch(l, s, old);
    }
    return true;
  }
  return false;
}

// The driver defines the built-in variables that OpenCL modules import.
static void read_symbols(resolver* r, const linked_module* module, bool reads_weak) {
  const spvp_module* m = &module->ir->view;
  heap* h = r->l->arena.heap;
  spvp_foreach_in (m, SPVP_DECORATIONS, decoration) {
    SpvLinkageType linkage = linkage_type(m, decoration);
    if (linkage == SpvLinkageTypeMax || (linkage == SpvLinkageTypeWeakAMD) != reads_weak) continue;
    spvp_inst target = spvp_operand(m, decoration, 0);
    if (linkage_of(m, target) != decoration || spvp_decoration(m, target, SpvDecorationBuiltIn))
      continue;
    symbol s = {linkage_name(m, decoration), linkage, module, target, module->copies[target], 0};
    if (spvp_opcode(m, target) != SpvOpFunction &&
        !spvp_has_trait(m, target, SPVP_TRAIT_VARIABLE)) {
      LINKER_ERROR(r->l, module, "The symbol '%s' is neither a function nor a variable.", s.name);
    } else if (s.linkage == SpvLinkageTypeImport) {
      vec_push(h, &r->imports, s);
    } else if (!is_redefinition(r, &s)) {
      uint32_t* latest = hash_map_slot_bytes(&r->latest, s.name, strlen(s.name));
      s.earlier = *latest;
      *latest = r->definitions.count + 1;
      vec_push(h, &r->definitions, s);
    }
  }
}

// Operand 0 of a function type is its result, and the others are its parameters.
static bool differ_only_in_pointers(linker* l, const symbol* import, const symbol* definition) {
  const spvp_module* m = &l->ir->view;
  spvp_type a = type_of_symbol(m, import->inst);
  spvp_type b = type_of_symbol(m, definition->inst);
  if (spvp_opcode(m, a) != SpvOpTypeFunction || spvp_opcode(m, b) != SpvOpTypeFunction ||
      spvp_operand_count(m, a) != spvp_operand_count(m, b)) {
    return false;
  }
  for (uint32_t i = 0; i < spvp_operand_count(m, a); i++) {
    spvp_type x = spvp_operand(m, a, i);
    spvp_type y = spvp_operand(m, b, i);
    bool are_pointers = i && spvp_is_pointer(m, x) && spvp_is_pointer(m, y);
    if (!are_pointers && !merger_types_match(&l->merger, x, y)) return false;
  }
  return true;
}

static void cast_arguments(linker* l, const symbol* import, const symbol* definition) {
  const spvp_module* m = &l->ir->view;
  spvp_type wanted = type_of_symbol(m, definition->inst);
  for (uint32_t i = 0; i < spvp_operand_count(m, wanted); i++) {
    merge_types(&l->merger, spvp_operand(m, type_of_symbol(m, import->inst), i),
                spvp_operand(m, wanted, i));
  }
  spvp_foreach_use (m, import->inst, use) {
    spvp_inst call = spvp_user(m, use);
    for (uint32_t i = 1; spvp_is_callee_use(m, use) && i < spvp_operand_count(m, call); i++) {
      spvp_inst argument = spvp_operand(m, call, i);
      spvp_type type = spvp_operand(m, wanted, i);
      if (spvp_type_of(m, argument) == type) continue;
      ir_set_operand(
          l->ir, call, i,
          ir_emit(l->ir, spvp_before(m, call), SpvOpBitcast, type, SPVP_WORDS(argument)));
    }
  }
}

static void resolve(resolver* r, const symbol* import) {
  linker* l = r->l;
  const symbol *exact = NULL, *similar = NULL;
  const symbol* latest = latest_definition(r, import->name);
  for (const symbol* s = latest; s; s = definition_at(r, s->earlier)) {
    if (types_match(l, import, s)) exact = s;
    if (l->options->allow_pointer_mismatch && differ_only_in_pointers(l, import, s)) similar = s;
  }
  if (!exact && similar) cast_arguments(l, import, similar);
  if (exact || similar) {
    replace(l, import, exact ? exact : similar);
  } else if (latest) {
    report_mismatch(l, import, latest);
  } else if (!l->options->allow_partial_linkage) {
    LINKER_ERROR(l, import->module,
                 "No module defines the symbol '%s'. Add one that does, or give "
                 "--allow-partial-linkage.",
                 import->name);
  }
}

// Functions that are only declared must come before those with bodies.
static void move_declarations_first(ir_module* ir) {
  const spvp_module* m = &ir->view;
  spvp_function first_definition = 0;
  spvp_foreach_function (m, function) {
    if (spvp_entry_block(m, function)) {
      if (!first_definition) first_definition = function;
    } else if (first_definition) {
      ir_move(ir, function, spvp_before(m, first_definition));
    }
  }
}

void linker_resolve_symbols(linker* l) {
  resolver r = {.l = l, .latest.heap = l->arena.heap};
  for (uint32_t i = 0; i < l->count; i++) read_symbols(&r, &l->modules[i], false);
  // Weak definitions come last, so that each meets any other one of its name as an earlier one.
  for (uint32_t i = 0; i < l->count; i++) read_symbols(&r, &l->modules[i], true);
  for (uint32_t i = 0; i < r.imports.count; i++) resolve(&r, &r.imports.items[i]);
  move_declarations_first(l->ir);
}

void linker_drop_linkage(linker* l) {
  const spvp_module* m = &l->ir->view;
  const link_options* options = l->options;
  spvp_foreach_in (m, SPVP_DECORATIONS, decoration) {
    SpvLinkageType linkage = linkage_type(m, decoration);
    bool is_kept =
        linkage == SpvLinkageTypeImport ? options->allow_partial_linkage : options->create_library;
    if (linkage != SpvLinkageTypeMax && !is_kept) ir_remove(l->ir, decoration);
  }
  if (options->create_library || options->allow_partial_linkage) return;
  if (!spvp_first(m, SPVP_ENTRY_POINTS)) {
    diag_report(l->sink, DIAG_WARNING, (diag_place){0},
                "The result has neither an entry point nor an export. To keep the exports, give "
                "--create-library.");
    return;
  }
  spvp_foreach_in (m, SPVP_CAPABILITIES, inst) {
    if (spvp_capability_value(m, inst) == SpvCapabilityLinkage) ir_remove(l->ir, inst);
  }
}
