// The passes that lower the precision of float arithmetic, and what they share.
#ifndef PLUGINS_PRECISION_PRECISION_H
#define PLUGINS_PRECISION_PRECISION_H

#include <spvpass/spvpass.h>

typedef enum role {
  ROLE_NONE,
  ROLE_COMPUTES,  // works alike on floats of any width
  ROLE_COMPARES,  // likewise, and yields booleans
  ROLE_MOVES,     // only passes its operands' components on
  ROLE_FETCHES,   // yields floats of a width that it cannot choose
} role;

role role_of(const spvp_module* m, spvp_inst inst);
// Whether it is a scalar, vector or matrix of 32-bit floats.
bool is_single(const spvp_module* m, spvp_type type);
// Whether an instruction with this role gives or compares such floats.
bool works_on_singles(const spvp_module* m, spvp_inst inst, role r);

spvp_status convert_to_half(spvp_module* m);

#endif
