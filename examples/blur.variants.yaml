# Variants of blur.comp, for `spvpass run -p specialize --variants`.
version: 1
variants:
  narrow: {radius: 1}
  wide: {0: 4}
  usual: {radius: 2}
  default: {}
