# Fixes the specialisation constants and optimises for their values, which are the defaults or those
# of `--option "set-spec-const-default-value.values=0:16 3:true"`.
version: 1
name: specialize
id-overflow: compact
plugins: [spec-constants]
passes:
  - set-spec-const-default-value
  - freeze-spec-const
  - fold-spec-const-op-composite
  - include: performance
