# Makes modules small: inlines and unrolls only where that saves bytes.
version: 1
name: size
id-overflow: compact
larger-output: discard
plugins:
  [ccp, control-flow, dead-code, inline, loops, redundancy, simplify, spec-constants,
   ssa-rewrite, strip, variables]
passes:
  - eliminate-dead-functions
  - fold-spec-const-op-composite
  - unify-const
  - ssa-rewrite
  # Before inlining, which would take each of two equal functions for one that is called once.
  - merge-functions
  - inline-for-size
  - private-to-local
  - ssa-rewrite
  - repeat: {max: 5}
    passes:
      - copy-propagate-arrays
      - {pass: scalar-replacement, options: {copies: true}}
      - convert-local-access-chains
      - ssa-rewrite
      - ccp
      # Here, the passes that follow can remove the code that built those members. Blocks stay
      # whole, because reflection reports their members and SPIRV-Cross cannot express some gaps.
      - {pass: eliminate-dead-members, options: {blocks: false}}
      # A select is smaller than a branch, so arms may hold more work than in `performance`. Not
      # so in loops, because a driver may unroll one that has lost its last branch.
      - {pass: simplify-cfg, options: {max-speculated: 128, max-speculated-in-loops: 8}}
      - {pass: loop-unroll, options: {unmarked: true, grow: false}}
      # Inlining depends on the number of calls here. If it decided which constants are regrouped,
      # two shaders that share a function could round it differently.
      - {pass: simplify-instructions, options: {regroup-floats: false}}
      - combine-access-chains
      - loop-invariant-code-motion
      - redundancy-elimination
      - vectorize
      - vector-dce
      - eliminate-dead-code-aggressive
      # May add a few bytes, but SPIRV-Cross cannot convert some loads of whole structs to HLSL.
      - reduce-load-size
      # Bodies have shrunk, so these may now find more.
      - eliminate-dead-arguments
      - merge-functions
      - inline-for-size
      - private-to-local
  - remove-duplicates
  - eliminate-dead-code-aggressive
  # Last, since other passes bring back the shapes that it removes.
  - {pass: portable-loops, pin: true}
