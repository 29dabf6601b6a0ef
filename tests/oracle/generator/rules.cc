// Every pattern is defined for all operands: divisors, shift counts and conversions are guarded,
// and no guard relies on two copies of an operand being equal, as an operand may call a function.
#include "tests/oracle/generator/rules.h"

namespace oracle {

const std::vector<Rule>& ValueRules() {
  static const std::vector<Rule> rules = {
      {kInts, 0, 40, "$$ + $$ ; $$ - $$ ; $$ * $$ ; $$ ^ $$ ; $$ + $# ; $$ ^ $s ; -$$ ; ~$$"},
      {kInts, 0, 8, "$$ & $$ ; $$ | $$ ; min($$, $$) ; max($$, $$) ; clamp($$, $1, $x - $d)"},
      {kInts, 0, 10, "$$ << $k ; $$ >> $k ; $$ << ($$ & $n) ; $$ >> ($$ & $n) ; $$ >> ($I & 7)"},
      {kInts, 0, 10,
       "$$ / $d ; $$ / $p ; $$ / (($$ & $7) + $1) ; ($$ & $x) % $d ; ($$ & $x) % $p ; "
       "($$ & $x) % (($$ & $7) + $2) ; ($$ / $d) / $d ; ($$ * $d) / $d ; ($$ / $4) * $4"},
      {kSigned, 0, 6, "$$ / -($2 + ($$ & $3)) ; $$ / -$2 ; abs($$) ; sign($$) ; -($$ / $d)"},
      {kUnsigned, 0, 5, "$$ % $d ; $$ % $p ; $$ / ($$ | $1) ; $$ % ($$ | $1) ; $$ / ($# | $1)"},
      {kInts, 0, 10,
       "$$ * $1 ; $1 * $$ ; $$ + $0 ; $0 - $$ ; $$ - $0 ; $$ / $1 ; $$ * $0 ; $$ | $0 ; $$ ^ ~$0 ; "
       "$$ & ~$0 ; $$ | ~$0 ; $$ << $0 ; $$ * ~$0 ; $$ * $p ; -(-$$) ; ~(~$$) ; ~$$ + $1"},
      {kInts, 0, 10,
       "$@ - $@ ; $@ ^ $@ ; $@ & $@ ; $@ | ~$@ ; $@ + $@ ; ($@ + $$) - $@ ; $@ - ($@ - $$) ; "
       "$@ - ($$ + $@) ; ($@ ^ $$) ^ $@ ; $@ & ($@ | $$) ; $@ * $$ + $@ * $$ ; $@ * $# - $@ ; "
       "($@ - $&) + ($& - $@) ; ($@ & $&) | ($@ & ~$&) ; min($@, max($@, $$))"},
      {kInts, 0, 16,
       "($$ + $#) + $# ; ($$ - $#) + $# ; $# - ($$ + $#) ; $# - ($# - $$) ; ($# - $$) - $# ; "
       "$# + ($# - $$) ; ($$ * $#) * $# ; ($$ + $#) * $# ; -($$ * $#) ; -($$ - $$) ; -$$ + $# ; "
       "$$ - (-$$) ; -$$ * -$$ ; ($$ & $#) & $# ; ($$ | $#) & $# ; ($$ ^ $#) ^ $# ; "
       "($$ << $k) << $k ; ($$ >> $k) >> $k ; ($$ << $k) >> $k ; ($$ >> $k) << $k ; "
       "($$ >> $k) & $# ; ($$ << $k) & $# ; ($$ + $#) - ($$ + $#) ; min(max($$, $#), $#)"},
      {kInts, k32BitOnly, 8,
       "$T(bitCount($$)) ; $T(findLSB($$)) ; $T(findMSB($$)) ; bitfieldReverse($$) ; "
       "bitfieldExtract($$, $i & 15, 9) ; bitfieldExtract($$, 24, 8) ; "
       "bitfieldExtract($$, 0, 32) ; bitfieldInsert($$, $$, 5, $i & 15) ; "
       "bitfieldInsert($$, $$, 16, 16)"},
      {kInts, 0, 20, "$T($e) ; $T($e) ; $T($e) + $$ ; $T($B) ; $T($I) ; $T($U)"},
      // Each operation gets its signedness from a cast, which SPIR-V's opcodes make needless.
      {kInts, kPortableOnly, 70,
       "$T($O($$) >> 5) ; $T($O($$) << 3) ; $T($O($$ >> 7) >> 2) ; $0 - $$ ; "
       "$$ * ~$0 ; ~$$ + $1 ; $T(~$O($$)) ; $T($O($$) / $O($d)) ; $T($O($$) / $O($p)) ; "
       "$T($O($$) / $O(($$ & $7) + $1)) ; $T($O($$) + $O($$)) ; $T($O($$) * $O($#)) ; "
       "$T($O($$) & $O($$)) ; $T(min($O($$), $O($$))) ; $T(max($O($$), $O($#))) ; "
       "$T(clamp($O($$), $O($1), $O($x))) ; $T(mix($O($$), $O($$), $B)) ; $T($O($e)) ; "
       "$T($O(abs($r)))"},
      {kInts, kPortableOnly | k32BitOnly, 70,
       "$T(floatBitsToUint($F($O($$)))) ; $T(floatBitsToInt($F($O($U)))) ; "
       "$T(floatBitsToUint($F($T(min($O($$), $O($#)))))) ; $T($O($U) >> 9) ; $T($O($I) >> 9)"},
      {kInts, kPortableOnly | k32BitOnly, 25,
       "$T(floatBitsToUint($F($T($O($$) ^ $O($$))))) ; $T($O($$) >> ($U & 31u)) ; "
       "$T($O($$) << ($I & 31)) ; "
       "$T(bitfieldExtract($O($$), 20, 12)) ; $T(bitfieldInsert($O($$), $O($$), 4, 9))"},
      {kUnsigned, kPortableOnly, 12,
       "$T(-$O($$)) ; $T(-$O($$) * $O($$)) ; $T(abs($O($$))) ; $T(sign($O($$))) ; "
       "$T($O($$) / -$O($3))"},
      {kUnsigned, kPortableOnly | k32BitOnly, 4, "$T(findMSB($O($$))) ; $T(bitCount($O($$)))"},
      {kSigned, kPortableOnly, 4, "$T($O($$) % $O($d)) ; $T($O($$) % $O($p))"},
      // Vulkan lets even abs give either zero, so the bits must not show its sign.
      {kUnsigned, kScalarOnly | k32BitOnly | kDyadicOnly, 2,
       "packHalf2x16(abs(vec2($f, $f))) & 0x7FFF7FFFu ; floatBitsToUint(abs($f) + 1.0) ; "
       "packUnorm4x8(floor(vec4($f, $f, 0.0, 1.0)))"},

      {kInts | kFloats | kBools, 0, 10,
       "$b ? $$ : $$ ; $b ? $$ : $# ; $b ? $# : $# ; $b ? $@ : $@ ; mix($$, $$, $B) ; "
       "mix($#, $#, $B)"},
      {kInts | kFloats, kScalarOnly, 4,
       "$@ < $& ? $@ : $& ; $@ >= $& ? $@ : $& ; $@ == $& ? $@ : $& ; $b ? $1 : $0 ; "
       "$@ < $0 ? -$@ : $@"},

      {kFloats, kGrows, 40,
       "$$ + $$ ; $$ - $$ ; $$ * $$ ; $$ * $s ; $$ * $$ + $$ ; $$ - $$ * $$ ; $$ / $p ; "
       "($$ + $$) + $$ ; $$ * ($$ + $$) ; $T($r)"},
      {kFloats, kGrows, 24,
       "($$ + $#) + $# ; $# - ($$ + $#) ; ($# - $$) - $# ; $# - ($# - $$) ; ($$ * $#) * $# ; "
       "($$ * $#) / $p ; ($$ / $p) * $# ; -($$ * $#) ; -($$ - $$) ; $$ + (-$$) ; -$$ * -$$ ; "
       "$@ * $$ + $@ * $$ ; $@ * $$ - $$ * $@ ; ($@ + $$) - $@ ; $@ + $@ ; $# / $p + $$"},
      {kFloats, 0, 12,
       "$$ * $1 ; $$ + $0 ; $0 - $$ ; $$ - $0 ; $$ * $0 ; $$ / $1 ; $@ - $@ ; -$$ ; -(-$$) ; "
       "$$ * -$1 ; abs($$) ; abs(-$$) ; $T($B) ; $T($U % 3u) ; $T(($I & 3) - 2)"},
      {kFloats, kDyadicOnly, 14,
       "min($$, $$) ; max($$, $#) ; clamp($$, -$1, $2) ; floor($$) ; ceil($$) ; trunc($$) ; "
       "roundEven($$) ; fract($$) ; sign($$) ; step($$, $$) ; mod($$, $2) ; mix($$, $$, $0) ; "
       "mix($$, $$, $1) ; min(max($$, $#), $#)"},
      {kFloats, kDyadicOnly | kGrows, 10,
       "fma($$, $$, $$) ; fma($$, $1, $$) ; fma($$, $#, $0) ; mix($$, $$, $1 / $2) ; "
       "$T($I & 63) ; $T(dot($w, $w)) ; $$ * dot($w, $w)"},
      {kFloats, kDyadicOnly | kGrows | kVectorOnly | kNotHalf, 14,
       "$m * $w ; $w * transpose($m) ; ($m * $s) * $w ; ($m + $m) * $w ; "
       "outerProduct($$, $w) * $w ; matrixCompMult($m, $m) * $w ; ($m * transpose($m)) * $$"},
      // Drivers approximate these, so the result is rounded at a point that none comes near.
      {kFloats, kDyadicOnly | kGrows | k32BitOnly, 6,
       "floor(sin($$) * 8.0 + 0.37) ; floor(cos($$) * 8.0 + 0.37) ; floor(atan($$) * 4.0 + 0.37) ; "
       "floor(sqrt(abs($$)) * 4.0 + 0.37) ; floor(exp2($$ * 0.25) + 0.37) ; "
       "floor(log2(abs($$) + $1) * 4.0 + 0.37) ; floor(pow(abs($$) + $1, $2) + 0.37) ; "
       "floor(inversesqrt(abs($$) + $1) * 8.0 + 0.37) ; ldexp($$, $I & 3) ; "
       "$T(determinant(mat2($f, $f, $f, $f))) ; $T(cross(vec3($f), vec3($f, $f, 1.0)).y)"},
      {kFloats, kArbitraryOnly | kGrows, 14,
       "$$ / $3 ; $$ / (abs($$) + $1) ; ($$ * $7) / $7 ; $T($I) ; $T($U >> 7) ; $T($I >> 12)"},
      {kFloats, kArbitraryOnly | kScalarOnly, 4,
       "isnan($T(pushed.infinity) * $0) ? $$ : $$ ; "
       "isnan($T(pushed.infinity) - $T(pushed.infinity)) ? $$ : $$ ; "
       "!($T(pushed.nan) < $$) ? $$ : $$ ; $T(pushed.nan) == $T(pushed.nan) ? $$ : $$"},

      {kBools, kScalarOnly, 20,
       "$$ && $$ ; $$ || $$ ; $$ ^^ $$ ; !$$ ; $$ == $$ ; $$ != $# ; !(!$$) ; $@ && !$@ ; "
       "$@ || ($@ && $$) ; $$ && $# ; $# || $$ ; !($$ && $$) ; $$ ? $$ : false ; $$ ? true : $$ ; "
       "any($w) ; all($w) ; bool($i & 1)"},
      {kBools, kVectorOnly, 10, "not($$) ; equal($$, $$) ; notEqual($$, $#) ; $T($I & 2)"},
  };
  return rules;
}

const std::vector<Rule>& ComparisonRules() {
  static const std::vector<Rule> rules = {
      {kInts | kFloats, kScalarOnly, 20,
       "$$ < $$ ; $$ <= $$ ; $$ > $$ ; $$ >= $$ ; $$ < $# ; $# <= $$ ; !($$ < $$) ; !($$ >= $$)"},
      {kInts | kFloats, kScalarOnly, 5,
       "$$ == $$ ; $$ != $# ; $@ == $@ ; $@ < $@ ; $@ <= $@ ; $$ >= $0 ; $0 < $$ ; -$$ < $# ; "
       "$@ < $& || $@ == $& ; $@ > $# && $@ < $# ; $w == $w ; $w != $w"},
      {kInts, kScalarOnly, 14,
       "($$ & $1) == $0 ; ($$ & $3) != ($$ & $3) ; ($$ & $p) != $0 ; ($$ & $3) <= $1 ; "
       "($$ & $3) > ($$ & $3) ; $@ + $# > $@ ; $$ + $# < $# ; $$ - $$ < $0 ; $$ <= $x ; "
       "($$ & $3) + $1 == $2"},
      {kInts, kPortableOnly | kScalarOnly, 30,
       "$O($$) < $O($$) ; $O($$) >= $O($#) ; $O($$) < $O($0) ; $O($$) == $O($$) ; "
       "($O($$) << 3) < $O($5) ; $O($$ >> 2) <= $O($$)"},
      {kInts, kPortableOnly | kVectorOnly, 10,
       "lessThan($O($$), $O($$)) ; greaterThanEqual($O($$), $O($#)) ; equal($O($$), $O($$))"},
      {kFloats, kScalarOnly | kDyadicOnly, 3, "clamp($$, -$1, $1) < $# ; min($$, $#) >= $#"},
      {kInts | kFloats, kVectorOnly, 10,
       "lessThan($$, $$) ; lessThanEqual($$, $#) ; greaterThan($$, $$) ; "
       "greaterThanEqual($$, $$) ; equal($$, $$) ; notEqual($$, $#)"},
  };
  return rules;
}

bool NagaTakes(std::string_view pattern, const Type* subject) {
  const auto has = [&](const char* part) { return pattern.find(part) != std::string_view::npos; };
  // naga computes OpSMod with floats, which lose the low bits.
  if (subject->Is(kSigned) && has("%")) return false;
  // It negates no unsigned value, and gives a count of bits its operand's type and not int.
  if (subject->Is(kUnsigned) &&
      (has("-$") || has("-(") || has("bitCount") || has("findLSB") || has("findMSB"))) {
    return false;
  }
  // It takes only a 32-bit shift count.
  return subject->scalar->bits != 64 ||
         !(has("<< $") || has(">> $") || has("< ($$") || has("> ($$"));
}

}  // namespace oracle
