# Makes modules small: inlines only where that saves bytes.
version: 1
name: size
id-overflow: compact
plugins:
  [ccp, control-flow, dead-code, inline, loops, redundancy, simplify, spec-constants,
   ssa-rewrite, strip, variables, wrap-opkill]
passes:
  - wrap-opkill
  - eliminate-dead-functions
  - ssa-rewrite
  - inline-for-size
  - eliminate-dead-functions
  - private-to-local
  - ssa-rewrite
  - repeat: {max: 4}
    passes:
      - copy-propagate-arrays
      - scalar-replacement
      - convert-local-access-chains
      - ssa-rewrite
      - ccp
      - {pass: loop-unroll, options: {unmarked: true, grow: false}}
      - simplify-instructions
      - combine-access-chains
      - redundancy-elimination
      - vectorize
      - vector-dce
      - eliminate-dead-code-aggressive
      - simplify-cfg
      # Functions that the passes above have shrunk, or made alike.
      - eliminate-dead-arguments
      - merge-functions
      - inline-for-size
  - eliminate-dead-members
  - eliminate-dead-code-aggressive
  - remove-duplicates
