// Plants the kinds of fault that a wrong pass makes, to measure how many a checker notices.
#ifndef TESTS_ORACLE_FAULTS_H_
#define TESTS_ORACLE_FAULTS_H_

#include <optional>

#include "tests/oracle/job.h"
#include "tests/oracle/random.h"

namespace oracle {

enum class Fault {
  kSwappedOperands,
  kSwappedTargets,
  kDroppedStore,
  kWrongConstant,
  kWrongSignedness,
  kDroppedDiscard,
};

constexpr struct NamedFault {
  Fault fault;
  const char* name;
} kFaults[] = {
    {Fault::kSwappedOperands, "swapped_operands"}, {Fault::kSwappedTargets, "swapped_targets"},
    {Fault::kDroppedStore, "dropped_store"},       {Fault::kWrongConstant, "wrong_constant"},
    {Fault::kWrongSignedness, "wrong_signedness"}, {Fault::kDroppedDiscard, "dropped_discard"}};

// Changes one instruction, chosen at random; nothing when the module has no place for the fault.
// The change may be harmless: it may lie in dead code, or swap equal operands.
std::optional<Words> PlantFault(const Words& module, Fault fault, Random& random);

}  // namespace oracle

#endif  // TESTS_ORACLE_FAULTS_H_
