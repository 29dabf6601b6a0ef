// Rules that a project can add to validation: capabilities that it forbids, and a cap on bindings.
#include <spvpass/spvpass.h>

static void forbid_capabilities(spvp_module* m) {
  spvp_foreach_token (spvp_get_option(m, "names")->string, ", ", name) {
    int length = (int)name.length;
    SpvCapability forbidden = spvp_capability_named(m, name.text, name.length);
    if (forbidden == SpvCapabilityMax) {
      spvp_report(m, SPVP_ERROR, 0, "The option 'names' holds '%.*s', which is no capability.",
                  length, name.text);
    }
    spvp_foreach_in (m, SPVP_CAPABILITIES, inst) {
      if (spvp_opcode(m, inst) == SpvOpCapability && spvp_capability_value(m, inst) == forbidden) {
        spvp_report(m, SPVP_ERROR, inst, "This project forbids the capability %.*s.", length,
                    name.text);
      }
    }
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
