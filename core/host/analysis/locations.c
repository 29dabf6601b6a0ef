// Counts locations and components, and tells which arrays take none.
#include "core/host/analysis/locations.h"

static uint16_t limited(uint64_t count) {
  return count < SPVP_MANY_LOCATIONS ? (uint16_t)count : SPVP_MANY_LOCATIONS;
}

static spvp_type component_of(const spvp_module* m, spvp_type type) {
  bool is_long = spvp_opcode(m, type) == SpvOpTypeVectorIdEXT;
  return is_long ? spvp_operand(m, type, 0) : spvp_scalar_type(m, type);
}

uint32_t locations_components(const spvp_module* m, spvp_type type) {
  if (type >= m->handle_bound) return 0;
  uint64_t lanes = spvp_opcode(m, type) == SpvOpTypeVectorIdEXT
                       ? spvp_constant_bits(m, spvp_operand(m, type, 1))
                       : spvp_lanes(m, type);
  bool is_wide = spvp_width(m, component_of(m, type)) == 64 || spvp_is_pointer(m, type);
  return (lanes ? limited(lanes) : 1) * (is_wide ? 2U : 1U);
}

static location_count of_vector(const spvp_module* m, spvp_type type) {
  uint32_t components = locations_components(m, type);
  bool is_address = spvp_storage_class(m, type) == SpvStorageClassPhysicalStorageBuffer;
  return (location_count){
      .least = limited((components + COMPONENTS_PER_LOCATION - 1) / COMPONENTS_PER_LOCATION),
      .may_grow = spvp_element_type(m, type, 0) && !spvp_element_count(m, type),
      .is_unfit = !is_address && !spvp_width(m, component_of(m, type))};
}

// A length of 0 is not fixed, and specialisation may leave a single element.
static location_count repeated(location_count each, uint64_t length) {
  each.may_grow |= !length;
  if (length) each.least = limited(length * each.least);
  return each;
}

location_count locations_of_type(const spvp_module* m, spvp_type type, location_lookup* lookup,
                                 void* data) {
  location_count total = {0};
  switch (spvp_opcode(m, type)) {
    case SpvOpTypeMatrix:
      return repeated(of_vector(m, spvp_element_type(m, type, 0)), spvp_element_count(m, type));
    case SpvOpTypeArray:
      return repeated(lookup(data, spvp_element_type(m, type, 0)), spvp_element_count(m, type));
    case SpvOpTypeRuntimeArray:
      return (location_count){.least = 1, .may_grow = true, .is_unfit = true};
    case SpvOpTypeStruct:
      spvp_foreach (spvp_operands(m, type, 0), member) {
        location_count part = lookup(data, member);
        total.least = limited(total.least + part.least);
        total.may_grow |= part.may_grow;
        total.is_unfit |= part.is_unfit;
      }
      return total;
    default:
      return of_vector(m, type);
  }
}

static location_count look_up_in_map(void* map, spvp_type part) {
  return (location_count){.least = (uint16_t)spvp_get(map, part)};
}

// Parts are declared before the types that hold them, except for pointers.
const spvp_map* locations_of_all_types(spvp_module* m) {
  spvp_map* counts = spvp_new_map(m);
  spvp_foreach_in (m, SPVP_GLOBALS, inst) {
    spvp_type type =
        spvp_opcode(m, inst) == SpvOpTypeForwardPointer ? spvp_operand(m, inst, 0) : inst;
    if (!spvp_is(m, type, SPVP_TYPE)) continue;
    location_count count = locations_of_type(m, type, look_up_in_map, counts);
    spvp_put(m, counts, type, count.may_grow ? SPVP_MANY_LOCATIONS : count.least);
  }
  return counts;
}

bool locations_are_arrayed(SpvExecutionModel model, bool is_output, bool is_patch,
                           bool is_per_vertex) {
  switch (model) {
    case SpvExecutionModelTessellationControl:
      return !is_patch;
    case SpvExecutionModelTessellationEvaluation:
      return !is_output && !is_patch;
    case SpvExecutionModelGeometry:
      return !is_output;
    case SpvExecutionModelFragment:
      return !is_output && is_per_vertex;
    case SpvExecutionModelMeshEXT:
    case SpvExecutionModelMeshNV:
      return is_output;
    default:
      return false;
  }
}

bool analysis_variable_has(const spvp_module* m, spvp_inst variable, SpvDecoration kind) {
  if (variable >= m->handle_bound) return false;
  spvp_type block = spvp_without_arrays(m, spvp_data_type(m, variable));
  spvp_foreach_decoration (m, block, decoration) {
    if (spvp_decoration_kind(m, decoration) == kind) return true;
  }
  return spvp_decoration(m, variable, kind);
}

bool locations_variable_is_arrayed(const spvp_module* m, spvp_inst variable) {
  if (variable >= m->handle_bound) return false;
  spvp_type type = spvp_data_type(m, variable);
  SpvStorageClass storage = spvp_storage_class(m, spvp_type_of(m, variable));
  bool is_output = storage == SpvStorageClassOutput;
  if (spvp_without_arrays(m, type) == type || (!is_output && storage != SpvStorageClassInput)) {
    return false;
  }
  bool is_patch = analysis_variable_has(m, variable, SpvDecorationPatch);
  bool is_per_vertex = analysis_variable_has(m, variable, SpvDecorationPerVertexKHR);
  spvp_foreach_attachment (m, variable, use) {
    spvp_inst entry = spvp_user(m, use);
    if (spvp_opcode(m, entry) == SpvOpEntryPoint &&
        locations_are_arrayed(spvp_operand(m, entry, 0), is_output, is_patch, is_per_vertex)) {
      return true;
    }
  }
  return false;
}
