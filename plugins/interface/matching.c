// Refuses a stage that reads what the previous one does not write, by Vulkan's "Interface
// Matching".
//
// Components are compared, and not the variables that hold them, because drivers do the same. An
// input that no code uses is not compared.
#include "plugins/interface/boundary.h"

typedef struct phrase {
  char text[160];
} phrase;

static const char* stage_word(const side* s) {
  switch (spvp_entry_model(s->m, spvp_first(s->m, SPVP_ENTRY_POINTS))) {
    case SpvExecutionModelVertex:
      return "vertex";
    case SpvExecutionModelTessellationControl:
      return "tessellation control";
    case SpvExecutionModelTessellationEvaluation:
      return "tessellation evaluation";
    case SpvExecutionModelGeometry:
      return "geometry";
    case SpvExecutionModelFragment:
      return "fragment";
    default:
      return s->io.stages & MESH ? "mesh" : "task";
  }
}

// As GLSL spells it.
static phrase type_name(const spvp_module* m, spvp_type type) {
  phrase name = {"address"};
  uint32_t width = spvp_width(m, type), lanes = spvp_lanes(m, type);
  const char* scalar = spvp_is_float(m, type) ? "float" : spvp_is_signed(m, type) ? "int" : "uint";
  if (width == 32 && lanes == 1) {
    snprintf(name.text, sizeof name.text, "%s", scalar);
  } else if (width == 32) {
    snprintf(name.text, sizeof name.text, "%.*svec%u", !spvp_is_float(m, type), scalar, lanes);
  } else if (lanes > 1) {
    snprintf(name.text, sizeof name.text, "%c%uvec%u", scalar[0], width, lanes);
  } else if (width) {
    snprintf(name.text, sizeof name.text, "%s%u_t", scalar, width);
  }
  return name;
}

static bool is_per_primitive(const side* s, const leaf* l) {
  return spvp_variable_has_decoration(s->m, s->varyings.items[l->varying].variable,
                                      SpvDecorationPerPrimitiveEXT);
}

// Such as "patch vec2 at component 2 ('uv')".
static phrase describe(const side* s, const leaf* l) {
  if (!l) return (phrase){"nothing there"};
  const varying* v = &s->varyings.items[l->varying];
  const char* rate = v->is_patch ? "patch " : is_per_primitive(s, l) ? "per-primitive " : "";
  const char* name = spvp_name(s->m, v->variable);
  char component[32] = "", label[80] = "";
  if (l->first % 4) snprintf(component, sizeof component, " at component %u", l->first % 4);
  if (name && *name)
    snprintf(label, sizeof label, " (%s'%.64s')", v->leaf_count > 1 ? "in " : "", name);
  phrase whole;
  snprintf(whole.text, sizeof whole.text, "%s%.24s%s%s", rate, type_name(s->m, l->type).text,
           component, label);
  return whole;
}

// The output to name when a component has none of the right kind.
static const leaf* nearest_output(const boundary* b, uint32_t component, bool is_patch) {
  for (uint32_t i = 0; i < 8; i++) {
    uint32_t other = component / 4 * 4 + (component + 4 - i % 4) % 4;
    const leaf* found = leaf_at(&b->out, other, i < 4 ? is_patch : !is_patch);
    if (found) return found;
  }
  return NULL;
}

// A pass can report only one error, so the mismatches are its lines.
typedef struct mismatches {
  char text[1000];
  size_t length;
} mismatches;

static void add_mismatch(mismatches* found, const boundary* b, const leaf* read,
                         uint32_t component) {
  const leaf* written = nearest_output(b, component, b->in.varyings.items[read->varying].is_patch);
  size_t room = sizeof found->text - found->length;
  size_t length = (size_t)snprintf(
      found->text + found->length, room,
      "%s at location %u: the %s stage reads %s, but the %s stage writes %s.",
      found->length ? "\n  Nor" : "The stages do not match", component / 4, stage_word(&b->in),
      describe(&b->in, read).text, stage_word(&b->out), describe(&b->out, written).text);
  if (length < room) found->length += length;
}

static bool check_leaf(mismatches* found, const boundary* b, const varying* input,
                       const leaf* read) {
  for (uint32_t component = read->first; component < read->end; component++) {
    const leaf* written = leaf_at(&b->out, component, input->is_patch);
    if (written && have_same_scalar(b, written->type, read->type) &&
        is_per_primitive(&b->out, written) == is_per_primitive(&b->in, read))
      continue;
    add_mismatch(found, b, read, component);
    return false;
  }
  return true;
}

spvp_status check_stages(spvp_module* m) {
  boundary b = describe_boundary(m, spvp_previous_stage(m), m);
  if (b.obstacle) {
    spvp_report(m, SPVP_WARNING, 0,
                "The inputs of this stage are neither checked nor optimised, because %s.",
                b.obstacle);
  }
  if (!b.is_known) return SPVP_OK;
  mismatches found = {"", 0};
  spvp_foreach_item (b.in.varyings, varying, input) {
    uint32_t count = spvp_is_used(m, input->variable) ? input->leaf_count : 0;
    for (uint32_t i = 0; i < count; i++) {
      if (!check_leaf(&found, &b, input, leaf_of(&b.in, input, i))) break;
    }
  }
  return found.length ? spvp_fail(m, 0, "%.*s", (int)found.length, found.text) : SPVP_OK;
}
