// Finds a function in a library by its name, and imports it for a pass.
#include "core/host/link/import.h"

#include <string.h>

#include "core/host/codec/write.h"
#include "core/host/ir/journal.h"
#include "core/host/link/copy.h"
#include "core/host/link/importer.h"
#include "core/host/link/linkage.h"
#include "core/host/link/merge.h"

// What a call passes and wants back, in the module that makes it.
typedef struct call_shape {
  spvp_type result;
  spvp_span arguments;
} call_shape;

typedef struct request {
  importer im;
  const call_shape* call;  // or NULL
  spvp_function copy;
} request;

// Finding

// glslang gives overloads one exported name, and tells them apart in their OpName.
static bool is_exported_as(const spvp_module* m, spvp_function function, const char* name) {
  spvp_inst linkage = linkage_of(m, function);
  if (!linkage || linkage_type(m, linkage) == SpvLinkageTypeImport) return false;
  const char* mangled = spvp_name(m, function);
  return !strcmp(linkage_name(m, linkage), name) || (mangled && !strcmp(mangled, name));
}

// Tells numbers, vectors and matrices apart. Other types are compared once they are imported.
static bool look_alike(const spvp_module* m, spvp_type a, const spvp_module* library, spvp_type b) {
  if (spvp_opcode(m, a) != spvp_opcode(library, b) ||
      spvp_element_count(m, a) != spvp_element_count(library, b)) {
    return false;
  }
  a = spvp_column_type(m, a);
  b = spvp_column_type(library, b);
  return spvp_lanes(m, a) == spvp_lanes(library, b) && spvp_width(m, a) == spvp_width(library, b) &&
         spvp_is_float(m, a) == spvp_is_float(library, b) &&
         spvp_is_signed(m, a) == spvp_is_signed(library, b);
}

// GLSL passes each parameter that is not `const` in a local variable.
static bool passes_in_variable(const spvp_module* m, spvp_inst argument, const spvp_module* owner,
                               spvp_type parameter) {
  return spvp_storage_class(owner, parameter) == SpvStorageClassFunction &&
         !spvp_is_pointer(m, spvp_type_of(m, argument));
}

static bool fits_call(const request* r, spvp_function function) {
  const spvp_module* m = &r->im.ir->view;
  const spvp_module* library = &r->im.library->view;
  spvp_span parameters = spvp_operands(library, spvp_operand(library, function, 1), 1);
  if (parameters.count != r->call->arguments.count) return false;
  for (uint32_t i = 0; i < parameters.count; i++) {
    spvp_inst argument = r->call->arguments.items[i];
    spvp_type given = spvp_type_of(m, argument);
    spvp_type taken = parameters.items[i];
    if (passes_in_variable(m, argument, library, taken)) taken = spvp_pointee(library, taken);
    if (!look_alike(m, given, library, taken) ||
        !look_alike(m, spvp_pointee(m, given), library, spvp_pointee(library, taken))) {
      return false;
    }
  }
  return look_alike(m, r->call->result, library, spvp_type_of(library, function));
}

static void report_overloads(request* r, const char* fault) {
  const ir_module* library = r->im.library;
  text out = {.heap = r->im.ir->heap};
  spvp_foreach_function (&library->view, function) {
    if (!is_exported_as(&library->view, function, r->im.name)) continue;
    const char* mangled = spvp_name(&library->view, function);
    text_format(&out, "\n  the library has '%s', of ", mangled ? mangled : r->im.name);
    write_inst_text(library, spvp_operand(&library->view, function, 1), &out);
  }
  for (uint32_t i = 0; r->call && i <= r->call->arguments.count; i++) {
    text_add(&out, i ? " " : "\n  the call's result and arguments are ");
    spvp_inst argument = i ? r->call->arguments.items[i - 1] : 0;
    write_name_text(r->im.ir, i ? spvp_type_of(&r->im.ir->view, argument) : r->call->result, &out);
  }
  IMPORTER_FAIL(&r->im, "%s%s", fault, text_string(&out));
  text_free(&out);
}

static spvp_function find_function(request* r) {
  const spvp_module* library = &r->im.library->view;
  uint32_t named = 0, fitting = 0;
  spvp_function found = 0;
  spvp_foreach_function (library, function) {
    if (!is_exported_as(library, function, r->im.name)) continue;
    named++;
    if (r->call && !fits_call(r, function)) continue;
    fitting++;
    found = function;
  }
  if (!named) {
    IMPORTER_FAIL(&r->im, "%s", "the library exports no function of that name.");
  } else if (fitting != 1) {
    report_overloads(r, fitting
                            ? "the library defines it more than once. Give the full name of one."
                            : "its type does not match the call.");
  }
  return fitting == 1 ? found : 0;
}

// Importing

static void merge_copies(importer* im) {
  const spvp_module* library = &im->library->view;
  merger g = merger_start(im->ir);
  merge_duplicates(&g, im->first_new);
  spvp_foreach_in (library, SPVP_GLOBALS, inst) {
    if (im->selected[inst]) merge_shared_variable(&g, im->copies[inst]);
  }
  merge_duplicates(&g, im->first_new);
  imported_follow(im->ir, &g);
  merger_finish(&g);
}

static spvp_function import_function(importer* im) {
  ir_module* ir = im->ir;
  spvp_function known = imported_in_this_pass(ir, im->library, im->function);
  if (known) return known;
  im->copies = imported_copies(ir, im->library);
  if (!im->copies[im->function]) {
    im->selected = ARENA_NEW(&ir->scratch, bool, im->library->view.handle_bound);
    im->first_new = ir->view.handle_bound;
    importer_select(im);
    link_copy(ir, im->library, im->selected, im->copies);
    if (!ir->view.failed) merge_copies(im);
    if (!ir->view.failed) importer_add_requirements(im);
  }
  if (ir->view.failed) return 0;
  imported_note(ir);
  return im->copies[im->function];
}

// The library's structs may have other names than those of the call.
static void match_types(request* r) {
  spvp_module* m = &r->im.ir->view;
  merger g = merger_start(r->im.ir);
  for (uint32_t i = 0; i <= r->call->arguments.count && !m->failed; i++) {
    spvp_inst argument = i ? r->call->arguments.items[i - 1] : 0;
    spvp_type given = merger_survivor(&g, i ? spvp_type_of(m, argument) : r->call->result);
    spvp_type taken = spvp_operand(m, spvp_operand(m, r->copy, 1), i);
    if (i && passes_in_variable(m, argument, m, taken)) taken = spvp_pointee(m, taken);
    if (given == taken) continue;
    if (!merger_types_match(&g, given, taken))
      report_overloads(r, "its type does not match the call.");
    merge_types(&g, given, taken);
  }
  if (g.replacements.count) {
    merge_duplicates(&g, m->handle_bound);
    imported_follow(r->im.ir, &g);
  }
  merger_finish(&g);
}

static void serve(void* data) {
  request* r = data;
  r->im.function = find_function(r);
  r->copy = r->im.function ? import_function(&r->im) : 0;
  if (r->copy && r->call) match_types(r);
}

static spvp_function import(spvp_module* m, const spvp_module* library, const char* name,
                            const call_shape* call) {
  request r = {{.ir = ir_of(m), .library = (const ir_module*)library, .name = name}, call, 0};
  if (!library || library == m) {
    IMPORTER_FAIL(&r.im, "%s", "no library was given.");
  } else if (!r.im.ir->journal->is_open) {
    ir_fail(r.im.ir, "it tried to change a module that it may only read");
  }
  if (!m->failed) ir_guard(r.im.ir, serve, &r);
  return m->failed ? 0 : r.copy;
}

spvp_function link_import_function(spvp_module* m, const spvp_module* library, const char* name) {
  return import(m, library, name, NULL);
}

spvp_inst link_call_library(spvp_module* m, spvp_cursor at, const spvp_module* library,
                            const char* name, spvp_type result, spvp_span arguments) {
  // The arguments may lie in the module, which is about to move.
  spvp_list words = {0};
  spvp_push(m, &words, 0);
  spvp_push_all(m, &words, arguments);
  call_shape call = {result, spvp_slice(spvp_list_span(&words), 1, UINT32_MAX)};
  spvp_function function = import(m, library, name, &call);
  if (!function) return 0;
  words.items[0] = function;
  for (uint32_t i = 1; i < words.count; i++) {
    spvp_type parameter = spvp_operand(m, spvp_operand(m, function, 1), i);
    if (!passes_in_variable(m, words.items[i], m, parameter)) continue;
    spvp_inst variable =
        spvp_emit_variable(m, spvp_function_of(m, at.parent), spvp_pointee(m, parameter), 0);
    spvp_emit_store(m, at, variable, words.items[i]);
    words.items[i] = variable;
  }
  return spvp_emit_span(m, at, SpvOpFunctionCall, spvp_type_of(m, function),
                        spvp_list_span(&words));
}
