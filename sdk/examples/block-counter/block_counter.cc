// Instrumentation, in C++17: adds a storage buffer of 32-bit counters, one for each block in the
// order of the module, and makes each block add one to its counter when it is entered.
#include <spvpass/spvpass.h>

namespace {

constexpr uint32_t kVersionWithStorageBuffers = 0x00010300;

struct Descriptor {
  uint32_t set, binding;
};

class Counters {
 public:
  Counters(spvp_module* m, Descriptor descriptor) : m_(m), uint_(spvp_int_type(m, 32, false)) {
    bool is_modern = m->version >= kVersionWithStorageBuffers;
    SpvStorageClass storage = is_modern ? SpvStorageClassStorageBuffer : SpvStorageClassUniform;
    // These two types get decorations, so they are declared anew and not shared with the module's.
    spvp_type array = Declare(SpvOpTypeRuntimeArray, 0, uint_);
    spvp_type block = Declare(SpvOpTypeStruct, 0, array);
    buffer_ = Declare(SpvOpVariable, spvp_pointer_type(m, storage, block), storage);
    spvp_add_name(m, buffer_, "block_counters");

    spvp_decorate_with(m, array, SpvDecorationArrayStride, sizeof(uint32_t));
    spvp_decorate_member_with(m, block, 0, SpvDecorationOffset, 0);
    spvp_decorate(m, block, is_modern ? SpvDecorationBlock : SpvDecorationBufferBlock);
    spvp_decorate_with(m, buffer_, SpvDecorationDescriptorSet, descriptor.set);
    spvp_decorate_with(m, buffer_, SpvDecorationBinding, descriptor.binding);
    // The Vulkan memory model allows the Device scope only with a further capability.
    bool is_vulkan_model = spvp_has_capability(m, SpvCapabilityVulkanMemoryModel);
    scope_ = spvp_uint(m, is_vulkan_model ? SpvScopeQueueFamily : SpvScopeDevice);
  }

  void Count(spvp_block block) {
    spvp_cursor at = spvp_at_body(m_, block);
    spvp_inst counter = spvp_emit_constant_chain(m_, at, buffer_, SPVP_WORDS(0, size_++));
    spvp_emit(m_, at, SpvOpAtomicIAdd, uint_, counter, scope_,
              spvp_uint(m_, SpvMemorySemanticsMaskNone), spvp_uint(m_, 1));
  }

  uint32_t size() const { return size_; }

 private:
  spvp_inst Declare(SpvOp opcode, spvp_type type, uint32_t operand) {
    return spvp_emit(m_, spvp_at_end(m_, SPVP_GLOBALS), opcode, type, operand);
  }

  spvp_module* m_;
  spvp_type uint_;
  spvp_inst buffer_, scope_;
  uint32_t size_ = 0;
};

bool HasDecoration(spvp_module* m, spvp_inst target, SpvDecoration kind, uint32_t value) {
  spvp_inst decoration = spvp_decoration(m, target, kind);
  return decoration && spvp_decoration_value(m, decoration) == value;
}

// No exception may reach the host.
spvp_status Run(spvp_module* m) noexcept {
  if (!spvp_implies_capability(m, SpvCapabilityShader))
    return spvp_fail(m, 0, "Only a shader can have a storage buffer.");
  const Descriptor descriptor = {static_cast<uint32_t>(spvp_get_option(m, "set")->integer),
                                 static_cast<uint32_t>(spvp_get_option(m, "binding")->integer)};
  spvp_foreach_in (m, SPVP_GLOBALS, global) {
    if (HasDecoration(m, global, SpvDecorationDescriptorSet, descriptor.set) &&
        HasDecoration(m, global, SpvDecorationBinding, descriptor.binding))
      return spvp_fail(m, global,
                       "The counters' binding is taken. Give another `set` or `binding`.");
  }
  Counters counters(m, descriptor);
  spvp_foreach_function (m, function) {
    spvp_foreach_block (m, function, block) counters.Count(block);
  }
  spvp_report(m, SPVP_NOTE, 0, "Bind %u zeroed counters at set %u, binding %u.", counters.size(),
              descriptor.set, descriptor.binding);
  return SPVP_OK;
}

constexpr spvp_option kOptions[] = {
    {"set", "The descriptor set of the counters.", SPVP_OPTION_INT, "0", 0, UINT32_MAX},
    {"binding", "Their binding.", SPVP_OPTION_INT, "15", 0, UINT32_MAX},
};

// C++17 cannot name fields in an initialiser.
constexpr spvp_pass Describe() {
  spvp_pass pass{};
  pass.name = "count-blocks";
  pass.summary = "Counts in a new storage buffer how often each block is entered.";
  pass.flags = SPVP_PASS_CHANGES_RESULTS;
  pass.run = Run;
  pass.options = SPVP_ARRAY(kOptions);
  return pass;
}

constexpr spvp_pass kPasses[] = {Describe()};

}  // namespace

SPVP_PLUGIN(.name = "block-counter", .version = "1.0", .passes = SPVP_ARRAY(kPasses));
