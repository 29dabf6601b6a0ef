// Collects findings, and words them with their instruction, function and source line.
#include <spirv/unified1/NonSemanticShaderDebugInfo100.h>
#include <string.h>

#include "core/host/codec/write.h"
#include "core/host/validate/rules.h"

static const char* keep(validator* v, text* t) {
  const char* kept = arena_string(&v->memory, t->bytes, t->length);
  text_free(t);
  return kept;
}

// Passes can do without the rules that are listed here.
static bool is_essential_rule(const char* rule) {
  static const char* const harmless[] = {"capability", "extension",      "version",
                                         "literal",    "duplicate-type", "reserved-instruction"};
  for (size_t i = 0; i < COUNT_OF(harmless); i++) {
    if (!strcmp(rule, harmless[i])) return false;
  }
  return true;
}

bool invalid(validator* v, spvp_inst inst, const char* rule, const char* format, ...) {
  if (v->finding_count > FINDING_LIMIT) return false;
  if (v->only_essentials && !is_essential_rule(rule)) return false;
  for (uint32_t i = 0; inst && i < v->finding_count; i++) {
    if (v->findings[i].inst == inst) return false;
  }
  if (!v->findings) v->findings = ARENA_NEW(&v->memory, finding, FINDING_LIMIT + 1);
  text message = {.heap = v->ir->heap};
  va_list arguments;
  va_start(arguments, format);
  text_vformat(&message, format, arguments);
  va_end(arguments);
  v->findings[v->finding_count++] = (finding){inst, rule, keep(v, &message), NULL, NULL};
  return false;
}

static const char* written(validator* v, spvp_inst inst,
                           void (*write)(const ir_module*, spvp_inst, text*)) {
  text out = {.heap = v->ir->heap};
  write(v->ir, inst, &out);
  return keep(v, &out);
}

// Past the cap nothing is shown, so nothing is spent on wording it.
const char* name_of(validator* v, spvp_inst inst) {
  if (!inst || v->finding_count > FINDING_LIMIT) return "nothing";
  return written(v, inst, write_name_text);
}

const char* type_name_of(validator* v, spvp_inst value) {
  return name_of(v, spvp_type_of(v->m, value));
}

const char* opcode_name_of(validator* v, spvp_inst inst) {
  return grammar_opcode_name(v->grammar, spvp_opcode(v->m, inst));
}

const char* enumerant_name(validator* v, operand_kind kind, uint32_t value) {
  return grammar_enumerant_name(v->grammar, kind, value);
}

const char* add_choice(validator* v, const char* so_far, const char* name, uint32_t rest) {
  const char* joint = !*so_far ? "" : rest & (rest - 1) ? ", " : " or ";
  return arena_format(&v->memory, "%s%s%s", so_far, joint, name);
}

static void append_position(text* out, const spvp_module* m, spvp_inst file, uint32_t line,
                            uint32_t column) {
  if (spvp_opcode(m, file) != SpvOpString) return;
  text_format(out, "\n  from %s:%u", spvp_string(m, file, 0), line);
  if (column) text_format(out, ":%u", column);
}

static uint32_t constant_operand(const spvp_module* m, spvp_inst inst, uint32_t index) {
  return (uint32_t)spvp_constant_bits(m, spvp_operand(m, inst, index));
}

static void append_source_line(text* out, const ir_module* ir, spvp_inst inst) {
  const spvp_module* m = &ir->view;
  ir_location at = ir_location_of(ir, inst);
  if (!spvp_is_removed(m, at.debug_line) &&
      spvp_operand(m, at.debug_line, 1) == NonSemanticShaderDebugInfo100DebugLine) {
    spvp_inst source = spvp_operand(m, at.debug_line, 2);
    spvp_inst file = spvp_is_reference(m, source, 2) ? spvp_operand(m, source, 2) : 0;
    append_position(out, m, file, constant_operand(m, at.debug_line, 3),
                    constant_operand(m, at.debug_line, 5));
  } else if (!spvp_is_removed(m, at.line) && spvp_opcode(m, at.line) == SpvOpLine) {
    append_position(out, m, spvp_operand(m, at.line, 0), spvp_operand(m, at.line, 1),
                    spvp_operand(m, at.line, 2));
  }
}

void describe_findings(validator* v) {
  for (finding* f = v->findings; f && f < v->findings + v->finding_count; f++) {
    if (!f->inst) continue;
    f->quote = written(v, f->inst, write_inst_text);
    text context = {.heap = v->ir->heap};
    spvp_function function = spvp_function_of(v->m, f->inst);
    if (function && function != f->inst) {
      text_add(&context, "\n  in function ");
      write_name_text(v->ir, function, &context);
    }
    append_source_line(&context, v->ir, f->inst);
    f->context = keep(v, &context);
  }
}

void append_verdict(text* out, const char* rule, const char* message) {
  bool is_lower = *message >= 'a' && *message <= 'z';
  text_format(out, "%c%s. [%s]", is_lower ? *message - 'a' + 'A' : *message, message + 1, rule);
}

static void append_change(validator* v, const finding* f, text* out) {
  bool existed = f->inst < v->m->handle_bound && !spvp_is_removed(v->m, f->inst);
  const char* before = existed ? written(v, f->inst, write_inst_text) : "(not there)";
  if (strcmp(before, f->quote)) {
    text_format(out, "\n  before: %s\n  after:  %s", before, f->quote);
  } else {
    text_format(out, "\n  before and after: %s", before);
  }
}

void emit_findings(validator* v, const char* culprit, const uint32_t* input_lines,
                   diag_sink* sink) {
  for (uint32_t i = 0; i < v->finding_count && i < FINDING_LIMIT; i++) {
    const finding* f = &v->findings[i];
    text out = {.heap = v->ir->heap};
    if (culprit) text_format(&out, "The module is invalid after %s. ", culprit);
    append_verdict(&out, f->rule, f->message);
    if (f->inst) {
      if (culprit) {
        append_change(v, f, &out);
      } else {
        text_format(&out, "\n  %s", f->quote);
      }
      text_add(&out, f->context);
    }
    uint32_t index = ir_input_index(v->ir, f->inst);
    diag_place place = {.line = input_lines && index != UINT32_MAX ? input_lines[index] : 0};
    diag_report(sink, DIAG_ERROR, place, "%s", text_string(&out));
    text_free(&out);
  }
  if (v->finding_count > FINDING_LIMIT) {
    diag_report(sink, DIAG_NOTE, (diag_place){0}, "Only the first %d errors are shown.",
                FINDING_LIMIT);
  }
}
