# Links the stages of a graphics pipeline. `--stages` runs it after any pipeline that does not include
# it. It has no rewrite rules, which could bring back what that pipeline has lowered.
version: 1
name: stages
plugins: [ccp, control-flow, dead-code, interface, simplify, ssa-rewrite, variables]
passes:
  - check-stages
  # Each round carries constants one stage forward, and dead code one stage back.
  - repeat: {}
    passes:
      - forward-constant-varyings
      - ccp
      - eliminate-dead-branches
      - merge-blocks
      - eliminate-dead-varyings
      - private-to-local
      - ssa-rewrite
      - vector-dce
      - eliminate-dead-code-aggressive
  - merge-varyings
  # Merging leaves the old outputs as Private variables.
  - private-to-local
  - convert-local-access-chains
  - ssa-rewrite
  - vector-dce
  - eliminate-dead-code-aggressive
  - pack-locations
