// Puts places, values and stops into words.
#include <inttypes.h>

#include "core/host/codec/write.h"
#include "core/host/interpret/machine.h"

static void describe_place(const machine* x, place p, text* out) {
  const grammar* g = x->ir->grammar;
  uint32_t high = p.number >> 32;
  uint32_t low = (uint32_t)p.number;
  const char* unit = "byte";
  // clang-format off
  switch (p.kind) {
    case PLACE_STORAGE: case PLACE_UNIFORM: case PLACE_DESCRIPTOR:
      text_format(out, "set %u, binding %u", high, low);
      if (p.offset >> 32) text_format(out, ", element %" PRIu64, p.offset >> 32);
      p.offset = (uint32_t)p.offset;
      break;
    case PLACE_ALIASED: text_add(out, "the buffer that all Aliased bindings share"); break;
    case PLACE_PUSH_CONSTANTS: text_add(out, "push constants"); break;
    case PLACE_LINKED: text_add(out, "a linked variable"); break;
    case PLACE_DEVICE: text_add(out, "device memory"); break;
    case PLACE_SPEC_CONSTANT: text_format(out, "SpecId %u", low); return;
    case PLACE_ARGUMENT: text_format(out, "argument %u", low); unit = "scalar"; break;
    case PLACE_RESULT: text_add(out, "the returned value"); unit = "scalar"; break;
    case PLACE_LOCATION:
      text_format(out, high ? "location %u, index 1" : "location %u", low);
      unit = "component";
      break;
    case PLACE_BUILT_IN:
      text_add(out, grammar_enumerant_name(g, OPERAND_BuiltIn, low));
      unit = "component";
      break;
    case PLACE_DISCARD: text_add(out, "whether it is discarded"); unit = NULL; break;
    case PLACE_EFFECT:
      text_add(out, grammar_opcode_name(g, low));
      unit = p.offset ? "operand scalar" : NULL;
      break;
    case PLACE_NONE: text_add(out, "no further side effect"); return;
  }
  // clang-format on
  if (unit) text_format(out, ", %s %" PRIu64, unit, p.offset);
  if (p.invocation) text_format(out, " (invocation %u)", p.invocation - 1);
}

static void describe_scalar(scalar s, text* out) {
  if (!s.form || s.doubt & DOUBT_UNDEFINED) {
    text_add(out, "undefined");
  } else if (s.form == FORM_BOOL) {
    text_add(out, s.bits ? "true" : "false");
  } else if (form_is_float(s.form)) {
    text_format(out, "%.*g (0x%" PRIx64 ")", form_width(s.form) == 64 ? 17 : 9, real_of(s), s.bits);
  } else if (form_is_number(s.form) && s.bits < 10) {
    text_format(out, "%" PRIu64, s.bits);
  } else {
    text_format(out, "%" PRId64 " (0x%" PRIx64 ")", signed_of(s), s.bits);
  }
}

void describe_stop(const machine* x, text* out) {
  text_format(out, "%s.", x->stop_reason);
  if (!x->stop_at) return;
  text_add(out, "\n  at: ");
  write_inst_text(x->ir, x->stop_at, out);
}

void describe_difference(const machine* original, const comparison* c, text* out) {
  bool is_one_place = place_hash(c->expected.place) == place_hash(c->found.place);
  text_add(out, "\n  output:   ");
  if (is_one_place) {
    describe_place(original, c->expected.place, out);
  } else {
    text_add(out, "the order of side effects");
  }
  for (int side = 0; side < 2; side++) {
    const observation* o = side ? &c->found : &c->expected;
    text_add(out, side ? "\n  changed:  " : "\n  original: ");
    if (is_one_place) {
      describe_scalar(o->value, out);
    } else {
      describe_place(original, o->place, out);
    }
  }
}

void describe_inputs(const machine* x, text* out) {
  if (x->noted_inputs.count) text_add(out, "\n  inputs:");
  for (uint32_t i = 0; i < x->noted_inputs.count; i++) {
    text_add(out, "\n    ");
    describe_place(x, x->noted_inputs.items[i].place, out);
    text_add(out, " = ");
    describe_scalar(x->noted_inputs.items[i].value, out);
  }
  if (x->has_more_inputs) text_add(out, "\n    and more");
}
