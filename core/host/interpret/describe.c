// The wording of reports.
#include "core/host/interpret/describe.h"

#include <inttypes.h>

#include "core/host/codec/write.h"
#include "core/host/interpret/handle.h"
#include "core/host/interpret/inputs.h"

static void describe_binding(uint64_t number, uint64_t element, text* out) {
  text_format(out, "set %u, binding %u", (uint32_t)(number >> 32), (uint32_t)number);
  if (element) text_format(out, ", element %" PRIu64, element);
}

static void describe_image(uint32_t handle, text* out) {
  if (handle & HANDLE_IS_DIGEST) {
    text_add(out, "an image");
  } else {
    describe_binding(handle_binding(handle), handle % HANDLE_ELEMENTS, out);
  }
}

static void describe_effect(const grammar* g, place p, text* out) {
  text_add(out, p.number > UINT16_MAX ? "OpExtInst" : grammar_opcode_name(g, p.number));
  if (p.element) text_format(out, " as side effect %u", p.element);
}

// Returns what the offset counts, or NULL if it says nothing.
static const char* describe_owner(const grammar* g, place* p, text* out) {
  uint32_t high = p->number >> 32;
  uint32_t low = (uint32_t)p->number;
  // clang-format off
  switch (p->kind) {
    case PLACE_STORAGE: case PLACE_UNIFORM: case PLACE_DESCRIPTOR:
      describe_binding(p->number, p->offset / DESCRIPTOR_STRIDE, out);
      p->offset %= DESCRIPTOR_STRIDE;
      return "byte";
    case PLACE_IMAGE:
      describe_image(low, out);
      text_format(out, ", texel (%u, %u, %u)", texel_coordinate(p->offset, 0),
                  texel_coordinate(p->offset, 1), texel_coordinate(p->offset, 2));
      p->offset = texel_component(p->offset);
      return "component";
    case PLACE_SAMPLED: describe_image(low, out); return "sampled component";
    case PLACE_ALIASED: text_add(out, "the buffer that all Aliased bindings share"); return "byte";
    case PLACE_PUSH_CONSTANTS: text_add(out, "push constants"); return "byte";
    case PLACE_PAYLOAD: text_add(out, grammar_enumerant_name(g, OPERAND_StorageClass, low)); return "byte";
    case PLACE_LINKED: text_add(out, "a linked variable"); return "byte";
    case PLACE_NONE: case PLACE_DEVICE: text_add(out, "device memory"); return "byte";
    case PLACE_SPEC_CONSTANT: text_format(out, "SpecId %u", low); return NULL;
    case PLACE_ARGUMENT: text_format(out, "argument %u", low); return "scalar";
    case PLACE_RESULT: text_add(out, "the returned value"); return "scalar";
    case PLACE_DISCARD: text_add(out, "whether it is discarded"); return NULL;
    case PLACE_STREAM:
      text_format(out, "whether vertex %u of stream %u starts a strip", p->element - 1, low);
      return NULL;
    case PLACE_EFFECT: case PLACE_UNINTERPRETED:
      describe_effect(g, *p, out);
      return p->offset ? "operand scalar" : NULL;
    case PLACE_LOCATION: text_format(out, "location %u", low); break;
    case PLACE_BUILT_IN: text_add(out, grammar_enumerant_name(g, OPERAND_BuiltIn, low)); break;
  }
  // clang-format on
  if (high) text_format(out, ", index or stream %u", high);
  if (p->element) text_format(out, ", vertex or primitive %u", p->element - 1);
  return "component";
}

void describe_place(const program* of, place p, text* out) {
  const char* unit = describe_owner(of->ir->grammar, &p, out);
  if (unit) text_format(out, ", %s %" PRIu64, unit, p.offset);
  if (place_is_volatile_access(p)) {
    text_format(out, ", volatile %s %u", p.element % 2 ? "write" : "read", p.element / 2);
  }
  if (p.invocation) text_format(out, " (invocation %u)", p.invocation - 1);
}

static void describe_scalar(scalar s, text* out) {
  if (s.flags & VALUE_POISON) {
    text_add(out, "poison");
  } else if (!s.format || s.flags & VALUE_UNDEFINED) {
    text_add(out, "undefined");
  } else if (s.format == FORMAT_BOOL) {
    text_add(out, s.bits ? "true" : "false");
  } else if (format_is_float(s.format)) {
    text_format(out, "%.*g (0x%" PRIx64 ")", format_width(s.format) == 64 ? 17 : 9, real_of(s),
                s.bits);
  } else if (format_is_number(s.format) && s.bits < 10) {
    text_format(out, "%" PRIu64, s.bits);
  } else {
    text_format(out, "%" PRId64 " (0x%" PRIx64 ")", signed_of(s), s.bits);
  }
}

void describe_incident(const machine* x, incident what, text* out) {
  text_format(out, "%s.", what.reason);
  if (!what.at) return;
  text_add(out, "\n  at: ");
  write_inst_text(x->program->ir, what.at, out);
}

static void describe_side(observation o, text* out) {
  bool is_effect = o.place.kind == PLACE_EFFECT || o.place.kind == PLACE_UNINTERPRETED;
  if ((is_effect && o.place.element && !o.place.offset) || place_is_volatile_access(o.place)) {
    text_add(out, o.value.format ? "happens" : "does not happen");
  } else if (o.place.kind == PLACE_STREAM && !o.value.format) {
    text_add(out, "no such vertex");
  } else {
    describe_scalar(o.value, out);
  }
}

void describe_difference(const machine* original, const comparison* c, text* out) {
  text_add(out, "\n  output:   ");
  describe_place(original->program, c->expected.place, out);
  text_add(out, "\n  original: ");
  describe_side(c->expected, out);
  text_add(out, "\n  changed:  ");
  describe_side(c->found, out);
  if (c->agreement == DIFFERS_IN_PRECISION) {
    text_add(out, ", by way of RelaxedPrecision or a narrower float, which cannot hold every bit");
  }
}

static void describe_input(const machine* x, place where, scalar s, text* out) {
  text_add(out, "\n    ");
  describe_place(x->program, where, out);
  text_add(out, " = ");
  describe_scalar(s, out);
}

void describe_inputs(const machine* original, text* out) {
  const stimulus* inputs = original->inputs;
  bool has_subgroups = inputs->survey->has_rendezvous[RENDEZVOUS_SUBGROUP];
  if (original->read_inputs.count || inputs->spec_values.count || has_subgroups) {
    text_add(out, "\n  inputs:");
  }
  if (has_subgroups) text_format(out, "\n    the size of a subgroup = %u", inputs->subgroup_size);
  uint32_t listed = 0;
  for (uint32_t i = 0; i < inputs->spec_values.count && listed++ < MAX_LISTED_INPUTS; i++) {
    place where = {PLACE_SPEC_CONSTANT, .number = inputs->spec_ids.items[i]};
    describe_input(original, where, inputs->spec_values.items[i], out);
  }
  for (uint32_t i = 0; i < original->read_inputs.count && listed++ < MAX_LISTED_INPUTS; i++) {
    observation read = original->read_inputs.items[i];
    describe_input(original, read.place, read.value, out);
  }
  if (listed > MAX_LISTED_INPUTS) text_add(out, "\n    and more");
}
