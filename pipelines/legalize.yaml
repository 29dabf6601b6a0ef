# Makes the output of an HLSL front end valid for Vulkan. Resources may be in locals, structs and
# parameters there, so it optimises until each use of one names the variable itself.
version: 1
name: legalize
accept: unlegalized
require: legalized
id-overflow: compact
plugins:
  [ccp, control-flow, dead-code, inline, legalize, loops, simplify, ssa-rewrite, strip, variables,
   wrap-opkill]
passes:
  - remove-mistyped-stores
  - fix-opextinst-opcodes
  - wrap-opkill
  - eliminate-dead-branches
  - repeat: {max: 8, while: [expand-resource-arrays, branch-on-resources, fix-texel-offsets]}
    passes:
      - repeat: {max: 32}
        passes:
          - pass: inline-entry-points-exhaustive
            options: {legalizing: true, max-growth: 10000000}
          - eliminate-dead-functions
          - fix-storage-class
          - interpolate-fixup
          - fix-texel-pointers
          - private-to-local
          - copy-propagate-arrays
          - {pass: scalar-replacement, options: {max-elements: 0}}
          - convert-local-access-chains
          - {pass: ssa-rewrite, options: {legalizing: true}}
          # A pointer that has come out of a variable may differ from the variable's type.
          - fix-storage-class
          - ccp
          - eliminate-dead-branches
          - fix-hints
          - loop-unroll
          # Offsets are left to fix-texel-offsets, which keeps each one that the source wrote.
          - {pass: simplify-instructions, options: {disable: [image-offset]}}
          - {pass: resolve-resource-phis, options: {legalizing: true}}
          - combine-access-chains
          - reduce-load-size
          - eliminate-dead-inserts
          - eliminate-dead-code-aggressive
          - merge-blocks
      # These add code, so they get only what optimising has not made legal.
      - expand-resource-arrays
      - branch-on-resources
      - fix-texel-offsets
  - legalize-multidim-array
  - invocation-interlock-placement
  - remove-unused-interface-variables
  - eliminate-dead-code-aggressive
  - fix-opextinst-opcodes
  # Last, since other passes bring back the shapes that it removes.
  - {pass: portable-loops, pin: true}
