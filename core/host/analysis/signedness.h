// Whether an instruction's integer types say what its opcode says. Plugins call this.
#ifndef CORE_HOST_ANALYSIS_SIGNEDNESS_H
#define CORE_HOST_ANALYSIS_SIGNEDNESS_H

#include "core/host/ir/module.h"

// As spvp_signs_agree.
bool analysis_signs_agree(const spvp_module* m, SpvOp opcode, spvp_type type, spvp_span words);

#endif
