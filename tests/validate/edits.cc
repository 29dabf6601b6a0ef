#include "tests/validate/edits.h"

#include <functional>
#include <stdexcept>

#include "tests/oracle/random.h"

extern "C" {
#include "core/host/analysis/analysis.h"
#include "core/host/codec/write.h"
#include "core/host/ir/edit.h"
#include "core/host/ir/transaction.h"
}

namespace validation {
namespace {

class Editor {
 public:
  Editor(ir_module* ir, uint64_t seed) : ir_(ir), m_(&ir->view), random_(seed) {}

  void Edit() {
    bool in_code = random_.Percent(75);
    spvp_inst inst = Pick([&](spvp_inst i) { return spvp_is_global(m_, i) != in_code; });
    if (!inst) return;
    (this->*random_.Pick({&Editor::SetOperand, &Editor::SetOperand, &Editor::Retype,
                          &Editor::Remove, &Editor::Move, &Editor::Copy, &Editor::Replace}))(inst);
  }

 private:
  spvp_inst Pick(const std::function<bool(spvp_inst)>& filter) {
    for (int i = 0; i < 200; i++) {
      spvp_inst inst = random_.Between(IR_FIRST_HANDLE, m_->handle_bound - 1);
      if (!spvp_is_removed(m_, inst) && filter(inst)) return inst;
    }
    return 0;
  }

  // Mostly one of the same kind, so that many edits are subtle or harmless.
  spvp_inst Like(spvp_inst model) {
    bool any = random_.Percent(20);
    return Pick([&](spvp_inst i) {
      if (i == model || !spvp_is(m_, i, SPVP_RESULT)) return false;
      if (spvp_type_of(m_, model)) return any || spvp_type_of(m_, i) == spvp_type_of(m_, model);
      return any || spvp_opcode(m_, i) == spvp_opcode(m_, model);
    });
  }

  spvp_inst Neighbour(spvp_inst inst) {
    return Pick([&](spvp_inst i) {
      return i != inst &&
             spvp_opcode(m_, spvp_parent(m_, i)) == spvp_opcode(m_, spvp_parent(m_, inst)) &&
             (!spvp_is_global(m_, inst) || spvp_parent(m_, i) == spvp_parent(m_, inst));
    });
  }

  void SetOperand(spvp_inst inst) {
    if (!spvp_operand_count(m_, inst)) return;
    uint32_t index = random_.Below(spvp_operand_count(m_, inst));
    uint32_t old = spvp_operand(m_, inst, index);
    if (spvp_is_reference(m_, inst, index)) {
      ir_set_operand(ir_, inst, index, Like(old));
    } else if (ir_kinds(ir_, inst)[index] == OPERAND_LITERAL) {
      ir_set_operand(ir_, inst, index, old + 1);
    }
  }

  void Retype(spvp_inst inst) {
    spvp_type type = spvp_type_of(m_, inst);
    if (type) ir_set_operand(ir_, inst, SPVP_RESULT_TYPE, Like(type));
  }

  void Remove(spvp_inst inst) { ir_remove(ir_, inst); }

  void Move(spvp_inst inst) {
    if (spvp_inst other = Neighbour(inst)) ir_move(ir_, inst, spvp_before(m_, other));
  }

  void Copy(spvp_inst inst) {
    spvp_span span = spvp_operands(m_, inst, 0);
    corpus::Words operands(span.items, span.items + span.count);
    spvp_inst other = random_.Percent(50) ? inst : Neighbour(inst);
    if (!other) return;
    spvp_inst copy = ir_emit(ir_, spvp_before(m_, other), spvp_opcode(m_, inst),
                             spvp_type_of(m_, inst), spvp_span_of(operands.data(), span.count));
    if (copy && random_.Percent(50)) SetOperand(copy);
    if (copy && random_.Percent(50)) ir_redirect_uses(ir_, inst, copy);
  }

  void Replace(spvp_inst inst) {
    if (spvp_inst other = Like(inst)) ir_redirect_uses(ir_, inst, other);
  }

  ir_module* ir_;
  const spvp_module* m_;
  oracle::Random random_;
};

std::string Reread(ir_module* ir, const validate_options& options) {
  word_vec written = {};
  write_module(ir, &written);
  corpus::Words words(written.items, written.items + written.count);
  heap_free(ir->heap, written.items);
  return Validate(words, options);
}

// A full validation records which entry points reach each function, which would help the other.
bool ValidateUnnoticed(ir_module* ir, const validate_options& options, MessageLog& log) {
  std::vector<uint64_t> reaches;
  for (uint32_t i = 0; i < ir->functions.count; i++) {
    reaches.push_back(ir->functions.items[i].validated_reach);
  }
  bool is_valid = validate_module(ir, &options, nullptr, &log);
  for (size_t i = 0; i < reaches.size(); i++) ir->functions.items[i].validated_reach = reaches[i];
  return is_valid;
}

void Judge(ir_module* ir, const validate_options& options, EditTally& tally) {
  MessageLog full;
  MessageLog incremental;
  bool is_valid = ValidateUnnoticed(ir, options, full);
  if (validate_changes(ir, &options, "the edit", nullptr, &incremental) != is_valid) {
    tally.disagreements += "full: " + full.lines + "\nincremental: " + incremental.lines + "\n";
  }
  if (!incremental.errors) ir_commit(ir);
  (is_valid ? tally.kept : tally.refused)++;
  std::string reread = is_valid ? Reread(ir, options) : "";
  if (!reread.empty()) tally.disagreements += "valid only as IR: " + reread;
}

}  // namespace

EditTally TryEdits(const corpus::Words& words, const validate_options& options, uint64_t seed,
                   unsigned rounds) {
  GuardedHeap memory;
  MessageLog log;
  ir_module* ir = Load(memory, words, options, log);
  if (!ir) throw std::runtime_error("the module is invalid: " + log.lines);
  Editor editor(ir, seed);
  EditTally tally;
  bool finished = memory.Run([&] {
    for (unsigned round = 0; round < rounds && tally.disagreements.empty(); round++) {
      ir_begin(ir);
      editor.Edit();
      if (round % 4 == 3) editor.Edit();
      if (ir_settle(ir, false) && !ir->view.failed) {
        Judge(ir, options, tally);
      } else {
        ir_abort(ir);
      }
      analysis_free_retired(ir);
    }
  });
  if (!finished) throw std::bad_alloc();
  return tally;
}

}  // namespace validation
