// Builds each program as a few expression trees that share some of their values.
#include "tests/simplify/expressions.h"

#include <map>
#include <random>
#include <set>
#include <vector>

namespace {

using std::string;
using std::to_string;

struct Type {
  char kind;  // f, i, u or b
  int rows = 1, columns = 1;

  string Name() const { return string("%") + kind + to_string(rows) + to_string(columns); }
  bool IsScalar() const { return rows == 1; }
  int Count() const { return columns > 1 ? columns : rows; }
  Type Element() const { return {kind, columns > 1 ? rows : 1}; }
  Type As(char other) const { return {other, rows}; }
};

class Writer {
 public:
  explicit Writer(uint32_t seed) : random_(seed) {}

  string Program() {
    for (int i = 0; i < 3; i++) {
      Type type = {"ffffiub"[Below(7)], 1 + Below(4)};
      if (type.kind == 'f' && !type.IsScalar() && !Below(4)) type.columns = Size();
      string value = Value(type, 2 + Below(3));
      string pointer = "%p" + Declare(type).substr(1);
      if (declared_.insert(pointer).second) Global(pointer, "OpTypePointer Private " + type.Name());
      string variable = Global(NewId(), "OpVariable " + pointer + " Private");
      interface_ += " " + variable;
      code_ += "OpStore " + variable + " " + value + "\n";
    }
    return "OpCapability Shader\nOpCapability Float64\nOpCapability ShaderNonUniform\n"
           "%glsl = OpExtInstImport \"GLSL.std.450\"\nOpMemoryModel Logical GLSL450\n"
           "OpEntryPoint GLCompute %main \"main\"" +
           interface_ + "\nOpExecutionMode %main LocalSize 1 1 1\n" + decorations_ + globals_ +
           "%void = OpTypeVoid\n%signature = OpTypeFunction %void\n"
           "%main = OpFunction %void None %signature\n%entry = OpLabel\n" +
           code_ + "OpReturn\nOpFunctionEnd\n";
  }

 private:
  int Below(size_t bound) { return static_cast<int>(random_() % bound); }
  int Size() { return 2 + Below(3); }
  string Pick(const std::vector<string>& all) { return all[Below(all.size())]; }
  string NewId() { return "%" + to_string(++ids_); }

  string Global(const string& id, const string& text) {
    globals_ += id + " = " + text + "\n";
    return id;
  }

  string Declare(Type t) {
    static const std::map<char, string> kScalars = {{'f', "OpTypeFloat 64"},
                                                    {'i', "OpTypeInt 32 1"},
                                                    {'u', "OpTypeInt 32 0"},
                                                    {'b', "OpTypeBool"}};
    if (!declared_.insert(t.Name()).second) return t.Name();
    if (t.IsScalar()) return Global(t.Name(), kScalars.at(t.kind));
    string opcode = t.columns > 1 ? "OpTypeMatrix " : "OpTypeVector ";
    return Global(t.Name(), opcode + Declare(t.Element()) + " " + to_string(t.Count()));
  }

  string Constant(Type t, const std::vector<string>& numbers, bool is_input = false) {
    string text = (is_input ? "OpSpecConstant" : "OpConstant");
    if (!is_input && numbers[0] == "0" && !Below(8))
      return Global(NewId(), text + "Null " + Declare(t));
    if (t.IsScalar()) {
      string number = Pick(numbers);
      if (t.kind == 'u' && number[0] == '-') number = to_string(uint32_t(std::stoi(number)));
      text +=
          t.kind != 'b' ? " " + Declare(t) + " " + number : Pick({"True ", "False "}) + Declare(t);
    } else {
      std::vector<string> own = is_input || Below(2) ? numbers : std::vector{Pick(numbers)};
      text += "Composite " + Declare(t);
      for (int i = 0; i < t.Count(); i++) text += " " + Constant(t.Element(), own, is_input);
    }
    return Global(NewId(), text);
  }

  // An operation is an opcode without its "Op", or a function of GLSL.std.450 after a dot.
  string Emit(Type t, const string& operation, const std::vector<string>& operands) {
    string id = NewId();
    code_ +=
        id + (operation[0] == '.' ? " = OpExtInst " + Declare(t) + " %glsl " + operation.substr(1)
                                  : " = Op" + operation + " " + Declare(t));
    for (const string& operand : operands) code_ += " " + operand;
    code_ += "\n";
    values_[t.Name()].push_back(id);
    return id;
  }

  string Input(Type t) {
    string id = Emit(t, "CopyObject", {Constant(t, {"-7", "-3", "2", "3", "5", "6"}, true)});
    decorations_ += "OpDecorate " + id + " NonUniform\n";
    return id;
  }

  string Value(Type t, int depth) {
    const std::vector<string>& known = values_[t.Name()];
    if (!known.empty() && Below(depth > 0 ? 6 : 2) == 0) {
      return known[known.size() - 1 - Below(std::min<size_t>(known.size(), 3))];
    }
    if (depth <= 0 || !Below(7))
      return Below(2) ? Input(t) : Constant(t, {"0", "1", "-1", "2", "3"});
    if (t.columns > 1) return Matrix(t, depth - 1);
    if (Below(t.IsScalar() ? 4 : 2) == 0) return Moved(t, depth - 1);
    if (!Below(8)) {
      Type condition = Below(2) ? t.As('b') : Type{'b'};
      return Emit(t, "Select",
                  {Value(condition, depth - 1), Value(t, Below(depth)), Value(t, Below(depth))});
    }
    if (t.kind == 'b') return Boolean(t, depth - 1);
    return t.kind == 'f' ? Float(t, depth - 1) : Integer(t, depth - 1);
  }

  string Extract(Type whole, const string& value, int index) {
    return Emit(whole.Element(), "CompositeExtract", {value, to_string(index)});
  }

  // The same operations on each component, in scalar code.
  std::vector<string> Scalarized(Type t, int depth) {
    Type source = {t.kind, t.rows + Below(5 - t.rows)};
    string vector = Value(source, depth);
    int start = Below(source.rows);
    std::vector<string> lanes;
    for (int i = 0; i < t.rows; i++)
      lanes.push_back(Extract(source, vector, (start + i) % source.rows));
    for (int step = t.kind == 'b' ? 0 : Below(3); step > 0; step--) {
      string operation = (t.kind == 'f' ? "F" : "I") + Pick({"Add", "Sub", "Mul"});
      int form = Below(3);
      string other = Value(form ? source : t.Element(), 0);
      for (int i = 0; i < t.rows; i++) {
        string right = form ? Extract(source, other, (start * form + i) % source.rows) : other;
        if (!Below(4)) std::swap(lanes[i], right);
        lanes[i] = Emit(t.Element(), operation, {lanes[i], right});
      }
    }
    return lanes;
  }

  string Moved(Type t, int depth) {
    Type a = {t.kind, Size()};
    Type b = {t.kind, Size()};
    if (t.IsScalar()) return Extract(a, Value(a, depth), Below(a.rows));
    std::vector<string> words;
    switch (Below(5)) {
      case 0:
        words = {Value(a, depth), Value(b, depth)};
        for (int i = 0; i < t.rows; i++) words.push_back(to_string(Below(a.rows + b.rows)));
        return Emit(t, "VectorShuffle", words);
      case 1:
        return Emit(
            t, "CompositeInsert",
            {Value(t.Element(), depth), Value(t, depth + Below(2)), to_string(Below(t.rows))});
      case 2:
        return Emit(t, "CompositeConstruct",
                    std::vector<string>(t.rows, Value(t.Element(), depth)));
      case 3:
        words = Scalarized(t, depth);
        if (!Below(3)) words[Below(t.rows)] = Value(t.Element(), 0);
        return Emit(t, "CompositeConstruct", words);
      default:
        for (int left = t.rows; left > 0; left -= a.rows) {
          a.rows = 1 + Below(std::min(left, t.rows - 1));
          words.push_back(Value(a, depth));
        }
        return Emit(t, "CompositeConstruct", words);
    }
  }

  string Matrix(Type t, int depth) {
    int inner = Size();
    Type flipped = {'f', t.columns, t.rows};
    std::vector<string> words;
    switch (Below(5)) {
      case 0:
        return Emit(t, "Transpose", {Value(flipped, depth)});
      case 1:
        return Emit(t, "MatrixTimesMatrix",
                    {Value({'f', t.rows, inner}, depth), Value({'f', inner, t.columns}, depth)});
      case 2:
        return Emit(t, "CompositeInsert",
                    {Value({'f'}, depth), Value(t, depth + Below(2)), to_string(Below(t.columns)),
                     to_string(Below(t.rows))});
      case 3:
        for (int c = 0; c < t.columns; c++) words.push_back(Value(t.Element(), depth));
        return Emit(t, "CompositeConstruct", words);
      default:
        return RowByRow(t);
    }
  }

  string RowByRow(Type t) {
    Type row = {'f', t.columns + Below(5 - t.columns)};
    std::vector<std::vector<string>> elements(t.columns);
    for (int r = 0; r < t.rows; r++) {
      string source = Value(row, 0);
      for (int c = 0; c < t.columns; c++) elements[c].push_back(Extract(row, source, c));
    }
    std::vector<string> columns(t.columns);
    for (int c = 0; c < t.columns; c++)
      columns[c] = Emit(t.Element(), "CompositeConstruct", elements[c]);
    return Emit(t, "CompositeConstruct", columns);
  }

  string Sum(Type t, const std::vector<string>& terms) {
    string sum = terms[0];
    for (size_t i = 1; i < terms.size(); i++) sum = Emit(t, "FAdd", {sum, terms[i]});
    return sum;
  }

  string Product(Type t, int depth) {
    Type other = {'f', Size()};
    Type matrix = {'f', t.rows, other.rows};
    if (t.IsScalar()) {
      return Below(2) ? Sum(t, Scalarized(other, depth))
                      : Emit(t, "Dot", {Value(other, depth), Value(other, 0)});
    }
    std::vector<string> terms;
    switch (Below(6)) {
      case 0:
        return Emit(t, "MatrixTimesVector", {Value(matrix, depth), Value(other, 0)});
      case 1:
        return Emit(t, "VectorTimesMatrix",
                    {Value(other, 0), Value({'f', other.rows, t.rows}, depth)});
      case 2:
        return Extract(matrix, Value(matrix, depth), Below(other.rows));
      case 3:
        for (const string& weight : Scalarized(other, 0))
          terms.push_back(Emit(t, "VectorTimesScalar", {Value(t, 0), weight}));
        return Sum(t, terms);
      default:
        return Emit(t, "VectorTimesScalar",
                    {Value(t, depth), Value(t.Element(), Below(depth + 1))});
    }
  }

  string Binary(Type t, const string& operation, Type of, int depth) {
    int side = Below(3);
    return Emit(t, operation, {Value(of, side == 0 ? 0 : depth), Value(of, side == 1 ? 0 : depth)});
  }

  string Float(Type t, int depth) {
    switch (Below(9)) {
      case 0:
        return Emit(t, Pick({"FNegate", "FNegate", ".FAbs", ".Floor"}), {Value(t, depth)});
      case 1:
        return Emit(t, "FDiv", {Value(t, depth), Constant(t, {"1", "-1", "2", "0.25"})});
      case 2:
        return Emit(t, Pick({".FMix", ".Fma"}), {Value(t, depth), Value(t, 0), Value(t, 0)});
      case 3:
        return Binary(t, Pick({".FMin", ".FMax"}), t, depth);
      case 4:
        return Product(t, depth);
      default:
        return Binary(t, Pick({"FAdd", "FSub", "FMul"}), t, depth);
    }
  }

  string Integer(Type t, int depth) {
    switch (Below(9)) {
      case 8:
        return Emit(t, "BitwiseAnd", {Integer(t, depth), Constant(t, {"1", "2", "-2", "4095"})});
      case 0:
        return Emit(t, Pick({"SNegate", "SNegate", "Not", ".SAbs"}), {Value(t, depth)});
      case 1:
        return Emit(t, "Bitcast", {Value(t.As("iu"[Below(2)]), depth)});
      case 2:
        return Emit(t, "Shift" + Pick({"LeftLogical", "RightLogical", "RightArithmetic"}),
                    {Value(t, depth), Constant(t, {"0", "1", "20"})});
      case 3:
        return Emit(t, t.kind == 'u' ? Pick({"UDiv", "UMod"}) : Pick({"SDiv", "SMod", "SRem"}),
                    {Value(t, depth), Constant(t, {"1", "-2", "3"})});
      case 4:
        return Binary(
            t, Pick({"BitwiseAnd", "BitwiseOr", "BitwiseXor", ".SMin", ".SMax", ".UMin", ".UMax"}),
            t, depth);
      default:
        return Binary(t, Pick({"IAdd", "ISub", "IMul"}), t, depth);
    }
  }

  string Boolean(Type t, int depth) {
    string order = Pick({"LessThan", "LessThanEqual", "GreaterThan", "GreaterThanEqual"});
    switch (Below(4)) {
      case 0:
        return Emit(t, "LogicalNot", {Value(t, depth)});
      case 1:
        return Binary(t, "Logical" + Pick({"And", "Or", "Equal", "NotEqual"}), t, depth);
      case 2:
        return Binary(t, "FOrd" + Pick({order, order, "Equal", "NotEqual"}), t.As('f'), depth);
      default:
        return Binary(t, Pick({"S" + order, "U" + order, "IEqual", "INotEqual"}),
                      t.As("iu"[Below(2)]), depth);
    }
  }

  std::mt19937 random_;
  int ids_ = 0;
  std::set<string> declared_;
  std::map<string, std::vector<string>> values_;
  string interface_, decorations_, globals_, code_;
};

}  // namespace

std::string RandomProgram(uint32_t seed) { return Writer(seed).Program(); }
