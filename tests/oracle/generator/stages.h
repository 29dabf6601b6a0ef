// What a generated program has because of its stage: its inputs and outputs, and how main begins
// and ends. tests/oracle/draw.h has the stages around it.
#ifndef TESTS_ORACLE_GENERATOR_STAGES_H_
#define TESTS_ORACLE_GENERATOR_STAGES_H_

#include "tests/oracle/generator/state.h"

namespace oracle {

// Each stage defines ID, which numbers its 64 invocations.
void WriteStageInterface(State& state);
void AddStageInputsToScope(State& state);

// Defines every output, so that main may return anywhere.
void WriteStagePrologue(State& state);
void WriteStageEpilogue(State& state);

}  // namespace oracle

#endif  // TESTS_ORACLE_GENERATOR_STAGES_H_
