// Rules that a project can add to validation: capabilities that it forbids, and a cap on bindings.
#define SPV_ENABLE_UTILITY_CODE
#include <spvpass/spvpass.h>
#include <string.h>

// The header's definition is inline only.
// NOLINTNEXTLINE(readability-redundant-declaration)
extern const char* SpvCapabilityToString(SpvCapability value);

static const char SEPARATORS[] = ", ";

// SpvCapabilityMax if no capability has the name.
static SpvCapability capability_named(const char* name, size_t length) {
  for (uint32_t value = 0; value <= UINT16_MAX; value++) {
    const char* known = SpvCapabilityToString(value);
    if (*known == *name && !strncmp(known, name, length) && !known[length]) {
      return strcmp(known, "Unknown") ? value : SpvCapabilityMax;
    }
  }
  return SpvCapabilityMax;
}

static void forbid_capability(spvp_module* m, const char* name, int length) {
  SpvCapability forbidden = capability_named(name, length);
  if (forbidden == SpvCapabilityMax) {
    spvp_report(m, SPVP_ERROR, 0, "The option 'names' holds '%.*s', which is no capability.",
                length, name);
  }
  spvp_foreach_in (m, SPVP_CAPABILITIES, inst) {
    if (spvp_opcode(m, inst) == SpvOpCapability && spvp_operand(m, inst, 0) == forbidden) {
      spvp_report(m, SPVP_ERROR, inst, "This project forbids the capability %.*s.", length, name);
    }
  }
}

static void forbid_capabilities(spvp_module* m) {
  const char* names = spvp_get_option(m, "names")->string;
  while (*(names += strspn(names, SEPARATORS))) {
    size_t length = strcspn(names, SEPARATORS);
    forbid_capability(m, names, (int)length);
    names += length;
  }
}

static void limit(spvp_module* m, SpvDecoration kind, const char* option, const char* what) {
  int64_t count = spvp_get_option(m, option)->integer;
  spvp_foreach_in (m, SPVP_GLOBALS, inst) {
    spvp_inst decoration = spvp_decoration(m, inst, kind);
    uint32_t number = spvp_decoration_value(m, decoration);
    if (decoration && number >= count) {
      spvp_report(m, SPVP_ERROR, inst, "This variable has %s %u, but the project allows 0 to %lld.",
                  what, number, (long long)count - 1);
    }
  }
}

static void limit_bindings(spvp_module* m) {
  limit(m, SpvDecorationDescriptorSet, "sets", "descriptor set");
  limit(m, SpvDecorationBinding, "bindings", "binding");
}

static const spvp_option capability_options[] = {
    {"names", "Capabilities, separated by commas or spaces.", SPVP_OPTION_STRING, NULL, 0, 0},
};

static const spvp_option binding_options[] = {
    {"sets", "How many descriptor sets there are.", SPVP_OPTION_INT, "4", 1, UINT32_MAX},
    {"bindings", "How many bindings a set has.", SPVP_OPTION_INT, "16", 1, UINT32_MAX},
};

static const spvp_check checks[] = {
    {"forbid-capabilities", "Rejects a module that declares one of these capabilities.",
     forbid_capabilities, SPVP_ARRAY(capability_options)},
    {"limit-bindings", "Rejects a resource whose descriptor set or binding is too high.",
     limit_bindings, SPVP_ARRAY(binding_options)},
};

SPVP_PLUGIN(.name = "checks", .version = "1.0", .checks = SPVP_ARRAY(checks));
