// Collects diagnostics, and implements SPIRV-Tools' own type for them.
#include "sdk/integrations/spirv-tools/messages.h"

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <memory>

namespace spvpass {

void Messages::Collect(void* user, const spvp_diagnostic* diagnostic) noexcept {
  auto* self = static_cast<Messages*>(user);
  try {
    self->Add(*diagnostic);
  } catch (const std::bad_alloc&) {
    self->lacked_memory_ = true;
  }
}

void Messages::Add(const spvp_diagnostic& d) {
  // Most consumers show nothing but the text, so a file at fault is named there.
  std::string text;
  if (d.file) text = d.file + (d.line ? ":" + std::to_string(d.line) : "") + ": ";
  text += d.message;
  // A note explains the error before it, and a caller's spv_diagnostic holds only one message.
  if (d.severity == SPVP_NOTE && !messages_.empty() && messages_.back().level == SPV_MSG_ERROR) {
    messages_.back().text += "\n  " + text;
    return;
  }
  spv_message_level_t level = d.severity == SPVP_ERROR     ? SPV_MSG_ERROR
                              : d.severity == SPVP_WARNING ? SPV_MSG_WARNING
                                                           : SPV_MSG_INFO;
  // SPIRV-Tools counts lines and columns from 0.
  bool is_in_text = d.line && !d.file;
  spv_position_t position = {};
  if (is_in_text) position = {d.line - 1, d.column ? d.column - 1 : 0, 0};
  messages_.push_back({level, std::move(text), position, is_in_text});
}

void Messages::AddError(std::string text) {
  messages_.push_back({SPV_MSG_ERROR, std::move(text), {}, false});
}

void Messages::Append(const Messages& others) {
  messages_.insert(messages_.end(), others.messages_.begin(), others.messages_.end());
  lacked_memory_ |= others.lacked_memory_;
}

void Messages::DropNotes() {
  auto is_note = [](const Message& message) { return message.level == SPV_MSG_INFO; };
  messages_.erase(std::remove_if(messages_.begin(), messages_.end(), is_note), messages_.end());
}

void Messages::Deliver(const spvtools::MessageConsumer& consumer,
                       spv_diagnostic* diagnostic) const {
  if (lacked_memory_) throw std::bad_alloc();
  for (const Message& message : messages_) {
    spv_position_t position = message.position;
    if (!diagnostic) {
      if (consumer) consumer(message.level, "spvpass", position, message.text.c_str());
    } else if (message.level == SPV_MSG_ERROR) {
      *diagnostic = spvDiagnosticCreate(&position, message.text.c_str());
      if (!*diagnostic) throw std::bad_alloc();
      (*diagnostic)->isTextSource = message.is_in_text;
      return;
    }
  }
}

spv_result_t ResultOf(spvp_outcome outcome, spv_result_t failure) {
  if (outcome == SPVP_OUTCOME_DONE) return SPV_SUCCESS;
  return outcome == SPVP_OUTCOME_OUT_OF_MEMORY ? SPV_ERROR_OUT_OF_MEMORY : failure;
}

bool ExpectBinary(const uint32_t* words, size_t count, Messages& messages) {
  constexpr size_t kHeaderWords = 5;
  if (words && count >= kHeaderWords && (words[0] == 0x07230203 || words[0] == 0x03022307))
    return true;
  messages.AddError("This is not SPIR-V: it lacks a header with the magic number 0x07230203.");
  return false;
}

}  // namespace spvpass

spv_diagnostic spvDiagnosticCreate(spv_position position, const char* message) {
  size_t size = std::strlen(message) + 1;
  std::unique_ptr<char[]> copy(new (std::nothrow) char[size]);
  auto* diagnostic = copy ? new (std::nothrow) spv_diagnostic_t{} : nullptr;
  if (!diagnostic) return nullptr;
  if (position) diagnostic->position = *position;
  diagnostic->error = static_cast<char*>(std::memcpy(copy.release(), message, size));
  return diagnostic;
}

void spvDiagnosticDestroy(spv_diagnostic diagnostic) {
  if (diagnostic) delete[] diagnostic->error;
  delete diagnostic;
}

spv_result_t spvDiagnosticPrint(spv_diagnostic diagnostic) {
  if (!diagnostic) return SPV_ERROR_INVALID_DIAGNOSTIC;
  const spv_position_t& at = diagnostic->position;
  if (diagnostic->isTextSource) {
    std::fprintf(stderr, "error: %zu: %zu: %s\n", at.line + 1, at.column + 1, diagnostic->error);
  } else {
    std::fprintf(stderr, "error: %s\n", diagnostic->error);
  }
  return SPV_SUCCESS;
}
