# Makes shaders fast: inlines everything, then optimises the result.
version: 1
name: performance
id-overflow: compact
plugins:
  [ccp, control-flow, dead-code, inline, loops, redundancy, simplify, spec-constants,
   ssa-rewrite, variables, wrap-opkill]
passes:
  - eliminate-dead-functions
  - unify-const
  - wrap-opkill
  # Before inlining, so that each copy of a body is smaller.
  - ssa-rewrite
  - inline-entry-points-exhaustive
  - eliminate-dead-functions
  - private-to-local
  # Takes the variables that are used whole, which scalar-replacement would split for nothing.
  - ssa-rewrite
  # A second round gains about 1%, and a third next to nothing.
  - repeat: {max: 4}
    passes:
      - copy-propagate-arrays
      - scalar-replacement
      - convert-local-access-chains
      - ssa-rewrite
      - ccp
      - {pass: loop-unroll, options: {unmarked: true}}
      - simplify-instructions
      - combine-access-chains
      # Puts equal values from different loops where one can stand for the other.
      - loop-invariant-code-motion
      - redundancy-elimination
      - vectorize
      - vector-dce
      - eliminate-dead-code-aggressive
      # A step of its own, so that a target that prefers branches can go `without` it.
      - if-conversion
      - {pass: simplify-cfg, options: {convert-ifs: false}}
