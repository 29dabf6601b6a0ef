# Fixes the specialisation constants and optimises for their values, which are the defaults or those
# of `--option "set-spec-const-default-value.values=0:16 3:true"`.
version: 1
name: specialize
id-overflow: compact
plugins: [control-flow, spec-constants]
passes:
  # This does not depend on the values, so the variants of a shader share it.
  - include: performance
  - set-spec-const-default-value
  - freeze-spec-const
  - fold-spec-const-op-composite
  - extract-variant
  - include: performance
