version: 1
verify: semantic
passes: [ssa-rewrite, {pass: loop-unroll, options: {max-trips: 2}}, {pass: ccp, before: ssa-rewrite}]
