// Nests patterns in one another, and writes them as SPIR-V assembly.
#include "tests/simplify/formulas.h"

#include <map>
#include <random>
#include <sstream>
#include <vector>

namespace {

using std::string;
using std::to_string;

// Types are letters: s is a float, v a vec3, m a mat3, and T whichever of s and v is wanted. B is
// the booleans of T.
//
// In a pattern, an operation is `(Name operands )`, of type T unless it is written `Name:type`. A
// dot before the name marks a function of GLSL.std.450. Equal letters are one value: a, b and c
// have type T, x, y and z are floats, u and v vectors and M a matrix. A number is a constant of
// type T, k is any such constant, j any float constant, and #1 a literal.
struct Pattern {
  char type;
  const char* text;
};

const std::vector<Pattern> kOfVariables = {
    {'T', "(FAdd a b )"},
    {'T', "(FSub a b )"},
    {'T', "(FMul a b )"},
    {'T', "(FDiv a b )"},
    {'T', "(FNegate a )"},
    {'T', "(FSub a a )"},
    {'T', "(FNegate (FSub a b ) )"},
    {'T', "(FMul (FNegate a ) (FNegate b ) )"},
    {'T', "(FSub b (FSub (FAdd a b ) a ) )"},
    {'T', "(FAdd (FSub a b ) b )"},
    {'T', "(FDiv (FMul a b ) b )"},
    {'T', "(FMul (FDiv a b ) b )"},
    {'T', "(FAdd (FMul a b ) (FMul a c ) )"},
    {'T', "(FAdd a (FMul (FSub b a ) c ) )"},
    {'T', "(FSub a (.Floor a ) )"},
    {'T', "(FDiv 1 (.Sqrt a ) )"},
    {'T', "(.Pow a 2 )"},
    {'T', "(.Pow a 1 )"},
    {'T', "(.FMix a a b )"},
    {'T', "(.FMix 0 a b )"},
    {'T', "(.Fma a b 0 )"},
    {'T', "(.Fma a 0 b )"},
    {'T', "(.Cos (FNegate a ) )"},
    {'T', "(.FAbs (FNegate a ) )"},
    {'T', "(.FMin (.FMax a 0 ) 1 )"},
    {'T', "(.FMax (.FMin a 1 ) 0 )"},
    {'T', "(.NMax (.NMin a 1 ) 0 )"},
    {'T', "(.FMin (.FClamp a 0 1 ) 2 )"},
    {'T', "(Select (FOrdLessThan:B a b ) a b )"},
    {'T', "(Select (FOrdGreaterThanEqual:B a b ) a b )"},
    {'T', "(Select (LogicalNot:B (FOrdLessThan:B a b ) ) c a )"},
    {'T', "(Select (FOrdLessThan:B (.FClamp a 0 1 ) 2 ) b c )"},
    {'s', "(CompositeExtract u #1 )"},
    {'s', "(.Sqrt (Dot u u ) )"},
    {'s', "(.Length (FSub:v u v ) )"},
    {'s',
     "(FAdd (FAdd (FMul (CompositeExtract u #0 ) (CompositeExtract v #0 ) ) "
     "(FMul (CompositeExtract u #1 ) (CompositeExtract v #1 ) ) ) "
     "(FMul (CompositeExtract u #2 ) (CompositeExtract v #2 ) ) )"},
    {'v', "(CompositeConstruct x y z )"},
    {'v', "(CompositeConstruct x x x )"},
    {'v', "(VectorShuffle u u #1 #1 #1 )"},
    {'v', "(.Normalize (.Normalize u ) )"},
    {'v', "(VectorTimesScalar u (.InverseSqrt:s (Dot:s u u ) ) )"},
    {'v', "(VectorTimesMatrix u (Transpose:m M ) )"},
    {'v', "(MatrixTimesVector (Transpose:m M ) u )"},
    {'v',
     "(FAdd (FAdd (VectorTimesScalar a (CompositeExtract:s u #0 ) ) "
     "(VectorTimesScalar b (CompositeExtract:s u #1 ) ) ) "
     "(VectorTimesScalar c (CompositeExtract:s u #2 ) ) )"},
};

const std::vector<Pattern> kWithConstants = {
    {'T', "(FAdd a k )"},
    {'T', "(FSub k a )"},
    {'T', "(FMul a k )"},
    {'T', "(FMul k a )"},
    {'T', "(FDiv a k )"},
    {'T', "(FDiv k a )"},
    {'T', "(FNegate a )"},
    {'T', "(FMul a b )"},
    {'T', "(.Cos (Select (FOrdLessThan:B a b ) k k ) )"},
    {'s', "(CompositeExtract u #1 )"},
    {'s', "(CompositeExtract u #2 )"},
    {'v', "(VectorTimesScalar u j )"},
    {'v', "(CompositeConstruct x y z )"},
    {'v', "(CompositeConstruct x x x )"},
    {'v', "(VectorShuffle u u #1 #1 #1 )"},
    {'v',
     "(CompositeConstruct (FMul:s (CompositeExtract:s u #0 ) j ) "
     "(FMul:s (CompositeExtract:s u #1 ) j ) (FMul:s (CompositeExtract:s u #2 ) j ) )"},
};

class Writer {
 public:
  Writer(uint32_t seed, FormulaOptions options) : random_(seed), options_(options) {}

  string Program() {
    const char type = "sv"[random_() % 2];
    Store(type, Value(type, options_.has_constants ? 4 : 1 + random_() % 2));
    for (const auto& [own_type, value] : computed_) {
      if (options_.shares_values && random_() % 2) Store(own_type, value);
    }
    return "OpCapability Shader\n%glsl = OpExtInstImport \"GLSL.std.450\"\n"
           "OpMemoryModel Logical GLSL450\nOpEntryPoint Fragment %main \"main\"" +
           interface_ + "\nOpExecutionMode %main OriginUpperLeft\n" + decorations_ +
           "%void = OpTypeVoid\n%signature = OpTypeFunction %void\n%s = OpTypeFloat 32\n"
           "%v = OpTypeVector %s 3\n%m = OpTypeMatrix %v 3\n%Bs = OpTypeBool\n"
           "%Bv = OpTypeVector %Bs 3\n" +
           globals_ + "%main = OpFunction %void None %signature\n%entry = OpLabel\n" + code_ +
           "OpReturn\nOpFunctionEnd\n";
  }

 private:
  string Define(string* section, const string& text) {
    const string id = "%id" + to_string(++ids_);
    *section += id + " = " + text + "\n";
    return id;
  }

  string Variable(char type, const string& storage) {
    const string pointer = Define(&globals_, "OpTypePointer " + storage + " %" + type);
    const string id = Define(&globals_, "OpVariable " + pointer + " " + storage);
    decorations_ += "OpDecorate " + id + " Location " + to_string(3 * counts_[storage]++) + "\n";
    interface_ += " " + id;
    return id;
  }

  void Store(char type, const string& value) {
    code_ += "OpStore " + Variable(type, "Output") + " " + value + "\n";
  }

  string Constant(char type, string number) {
    if (number.empty()) number = to_string(0.3 + random_() % 50 / 7.0);
    const string scalar = Define(&globals_, "OpConstant %s " + number);
    if (type == 's') return scalar;
    return Define(&globals_, "OpConstantComposite %v " + scalar + " " + scalar + " " + scalar);
  }

  string Value(char type, uint32_t depth) {
    if (!depth || type == 'm') {
      return Define(&code_, string("OpLoad %") + type + " " + Variable(type, "Input"));
    }
    const std::vector<Pattern>& patterns = options_.has_constants ? kWithConstants : kOfVariables;
    Pattern pattern = {};
    while (pattern.type != 'T' && pattern.type != type) {
      pattern = patterns[random_() % patterns.size()];
    }
    Instance instance = {std::istringstream(pattern.text), type, depth - 1, {}};
    return Operand(&instance);
  }

  struct Instance {
    std::istringstream words;
    char type;
    uint32_t depth;
    std::map<char, string> letters;
  };

  // Empty at the end of an operation.
  string Operand(Instance* in) {
    string word;
    in->words >> word;
    const char first = word[0];
    if (first == ')') return "";
    if (first == '(') return Operation(in, word.substr(1));
    if (first == '#') return word.substr(1);
    if (first <= '9') return Constant(in->type, word);
    if (first == 'j' || first == 'k') return Constant(first == 'j' ? 's' : in->type, "");
    if (!in->letters.count(first)) {
      const char type = first == 'M' ? 'm' : first >= 'x' ? 's' : first >= 'u' ? 'v' : in->type;
      in->letters[first] = Value(type, in->depth);
    }
    return in->letters[first];
  }

  string Operation(Instance* in, const string& word) {
    const size_t colon = word.find(':');
    const char type = colon == string::npos ? in->type : word[colon + 1];
    const string name = word.substr(0, colon);
    const string type_id = type == 'B' ? string("%B") + in->type : string("%") + type;
    string text = name[0] == '.' ? "OpExtInst " + type_id + " %glsl " + name.substr(1)
                                 : "Op" + name + " " + type_id;
    for (string operand; !(operand = Operand(in)).empty();) text += " " + operand;
    const string id = Define(&code_, text);
    if (type != 'B') computed_.emplace_back(type, id);
    return id;
  }

  std::mt19937 random_;
  FormulaOptions options_;
  int ids_ = 0;
  std::map<string, int> counts_;  // of variables, by storage class
  std::vector<std::pair<char, string>> computed_;
  string interface_, decorations_, globals_, code_;
};

}  // namespace

std::string RandomFormula(uint32_t seed, FormulaOptions options) {
  return Writer(seed, options).Program();
}
