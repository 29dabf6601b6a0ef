// Sets and freezes the specialisation constants that an option names by their SpecIds.
#include <string.h>

#include "plugins/spec-constants/passes.h"

// "id" or "id:value" in an option.
typedef struct request {
  uint32_t id;
  const char* value;
  int value_length;
  bool is_found;
} request;

typedef struct requests {
  SPVP_VECTOR(request) list;
  spvp_small_map by_id;  // an index into the list, plus one
} requests;

static spvp_status read_requests(spvp_module* m, const char* text, bool has_values, requests* all) {
  static const char SEPARATORS[] = " \t\r\n,";
  for (size_t length = 0; *(text += strspn(text, SEPARATORS)); text += length) {
    length = strcspn(text, SEPARATORS);
    const char* colon = has_values ? memchr(text, ':', length) : text + length;
    uint64_t id = 0;
    if (!colon || !spvp_parse_number(m, spvp_int_type(m, 32, false), text, colon - text, &id)) {
      return spvp_fail(m, 0, "'%.*s' is not %s", (int)length, text,
                       has_values ? "a SpecId and a value: write them as in 3:1.5"
                                  : "a SpecId: list numbers, separated by spaces");
    }
    uint32_t* entry = spvp_small_slot(m, &all->by_id, id);
    if (*entry && has_values)
      return spvp_fail(m, 0, "SpecId %u is given two values: keep one", (uint32_t)id);
    if (*entry) continue;
    const char* value = colon + has_values;
    spvp_append(m, &all->list, (request){(uint32_t)id, value, (int)(text + length - value), false});
    *entry = all->list.count;
  }
  return SPVP_OK;
}

// The request that names a constant, unless `preserve` keeps it from being met.
static const request* request_for(spvp_module* m, const requests* all, spvp_inst constant) {
  spvp_inst spec_id = spvp_decoration(m, constant, SpvDecorationSpecId);
  uint32_t entry = spec_id ? spvp_small_get(m, &all->by_id, spvp_decoration_value(m, spec_id)) : 0;
  if (!entry) return NULL;
  request* r = &all->list.items[entry - 1];
  r->is_found = true;
  if (!spvp_is_preserved(m, constant)) return r;
  spvp_report(m, SPVP_WARNING, constant,
              "SpecId %u is left as it is, because the pipeline preserves spec-constants", r->id);
  return NULL;
}

static void report_unknown_ids(spvp_module* m, const requests* all) {
  spvp_foreach_item (all->list, request, r) {
    if (!r->is_found)
      spvp_report(m, SPVP_WARNING, 0, "the module has no constant with SpecId %u", r->id);
  }
}

static bool is_spelt(const request* r, const char* word) {
  return strlen(word) == (size_t)r->value_length && !memcmp(r->value, word, strlen(word));
}

static spvp_status set_default(spvp_module* m, spvp_inst constant, const request* r) {
  spvp_type type = spvp_type_of(m, constant);
  if (spvp_is_bool(m, type)) {
    bool is_true = is_spelt(r, "true") || is_spelt(r, "1");
    if (!is_true && !is_spelt(r, "false") && !is_spelt(r, "0")) {
      return spvp_fail(m, constant, "SpecId %u is a boolean: give true or false, not '%.*s'", r->id,
                       r->value_length, r->value);
    }
    spvp_rewrite(m, constant, is_true ? SpvOpSpecConstantTrue : SpvOpSpecConstantFalse, type);
    return SPVP_OK;
  }
  uint64_t bits = 0;
  if (!spvp_parse_number(m, type, r->value, (size_t)r->value_length, &bits)) {
    const char* kind = spvp_is_signed(m, type) ? "signed integer" : "unsigned integer";
    return spvp_fail(m, constant, "SpecId %u is a %u-bit %s, which '%.*s' is not", r->id,
                     spvp_width(m, type), spvp_is_float(m, type) ? "float" : kind, r->value_length,
                     r->value);
  }
  uint32_t words[] = {(uint32_t)bits, (uint32_t)(bits >> 32)};
  spvp_rewrite_span(m, constant, SpvOpSpecConstant, type,
                    spvp_span_of(words, spvp_width(m, type) > 32 ? 2 : 1));
  return SPVP_OK;
}

spvp_status set_default_values(spvp_module* m) {
  requests all = {0};
  if (read_requests(m, spvp_get_option(m, "values")->string, true, &all)) return SPVP_FAILED;
  spvp_foreach_in (m, SPVP_GLOBALS, inst) {
    const request* r =
        spvp_has_trait(m, inst, SPVP_TRAIT_SPEC_SCALAR) ? request_for(m, &all, inst) : NULL;
    if (r && set_default(m, inst, r)) return SPVP_FAILED;
  }
  report_unknown_ids(m, &all);
  return SPVP_OK;
}

spvp_status freeze(spvp_module* m) {
  requests all = {0};
  if (read_requests(m, spvp_get_option(m, "ids")->string, false, &all)) return SPVP_FAILED;
  spvp_foreach_in (m, SPVP_GLOBALS, inst) {
    if (!spvp_has_trait(m, inst, SPVP_TRAIT_SPEC_SCALAR)) continue;
    if (all.list.count ? request_for(m, &all, inst) != NULL : !spvp_is_preserved(m, inst)) {
      // The two families of opcodes are in the same order, and the host drops the SpecId.
      spvp_set_opcode(m, inst, spvp_opcode(m, inst) - SpvOpSpecConstantTrue + SpvOpConstantTrue);
    }
  }
  report_unknown_ids(m, &all);
  return SPVP_OK;
}
