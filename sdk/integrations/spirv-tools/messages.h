// Takes libspvpass's diagnostics to a caller of SPIRV-Tools.
#ifndef SDK_INTEGRATIONS_SPIRV_TOOLS_MESSAGES_H
#define SDK_INTEGRATIONS_SPIRV_TOOLS_MESSAGES_H

#include <spvpass/tools.h>
#include <spirv-tools/libspirv.hpp>

#include <new>
#include <string>
#include <vector>

namespace spvpass {

// The messages of one call. They are kept until libspvpass has returned, because a consumer may
// throw an exception or call the library again.
class Messages {
 public:
  // An spvp_diagnostic_callback, whose `user` is a Messages.
  static void Collect(void* user, const spvp_diagnostic* diagnostic) noexcept;

  void AddError(std::string text);
  void Append(const Messages& others);
  void DropNotes();

  // Gives the first error to `diagnostic`. If that is null, gives all messages to the consumer.
  void Deliver(const spvtools::MessageConsumer& consumer,
               spv_diagnostic* diagnostic = nullptr) const;

 private:
  struct Message {
    spv_message_level_t level;
    std::string text;
    spv_position_t position;
    bool is_in_text;
  };

  void Add(const spvp_diagnostic& diagnostic);

  std::vector<Message> messages_;
  bool lacked_memory_ = false;
};

// SPIRV-Tools' code for an outcome, in which `failure` stands for a fault in the input.
spv_result_t ResultOf(spvp_outcome outcome, spv_result_t failure);

// Whether the words start with SPIR-V's magic number, in either byte order. libspvpass would take
// other bytes for assembly, which SPIRV-Tools never does. False after adding an error.
bool ExpectBinary(const uint32_t* words, size_t count, Messages& messages);

// Runs the body of a C function, which no exception may leave.
template <typename Body>
spv_result_t Guard(Body body) noexcept {
  try {
    return body();
  } catch (const std::bad_alloc&) {
    return SPV_ERROR_OUT_OF_MEMORY;
  } catch (...) {
    return SPV_ERROR_INTERNAL;
  }
}

}  // namespace spvpass

#endif
