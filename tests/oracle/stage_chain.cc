// Draws the varyings of each boundary, and then code that writes and reads them lane by lane.
#include "tests/oracle/stage_chain.h"

#include "tests/oracle/process.h"
#include "tests/oracle/random.h"

namespace oracle {
namespace {

constexpr auto kVertex = SpvExecutionModelVertex, kControl = SpvExecutionModelTessellationControl,
               kEvaluation = SpvExecutionModelTessellationEvaluation,
               kGeometry = SpvExecutionModelGeometry, kMesh = SpvExecutionModelMeshEXT,
               kFragment = SpvExecutionModelFragment;

struct Shape {
  std::string scalar, type, array;
  Strings lanes;  // What follows the variable's name to select each scalar.
  int locations = 1;
  bool is_block = false;
};

const Shape kAggregates[] = {
    {"float", "mat2", "", {"[0].x", "[0].y", "[1].x", "[1].y"}, 2},
    {"float", "float", "[3]", {"[0]", "[1]", "[2]"}, 3},
    {"double", "dvec3", "", {".x", ".y", ".z"}, 2},
    {"double", "double", "", {""}},
    {"float", "{ vec2 a; float b[2]; }", "", {".a.x", ".a.y", ".b[0]", ".b[1]"}, 3, true},
};

Shape Vector(const std::string& scalar, int count) {
  if (count == 1) return {scalar, scalar, "", {""}};
  const Strings all = {".x", ".y", ".z", ".w"};
  const std::string prefix = scalar == "float" ? "" : scalar.substr(0, 1);
  return {scalar, prefix + "vec" + std::to_string(count), "", {all.begin(), all.begin() + count}};
}

struct Varying {
  std::string name, layout, qualifiers;
  Shape written, read;  // An input may be shorter than its output.
  bool is_declared;     // by the later stage
  bool is_patch;
};

using Boundary = std::vector<Varying>;

std::string Qualifiers(Random& random, const Shape& shape, SpvExecutionModel reader) {
  if (reader != kFragment || shape.is_block) return "";
  if (shape.scalar != "float") return "flat";
  return random.Pick({"", "", "", "flat", "noperspective", "centroid"});
}

Boundary DrawBoundary(Random& random, const std::string& prefix, SpvExecutionModel reader) {
  Boundary boundary;
  for (int location = random.Below(3); location < 14; location += random.Below(2)) {
    const std::string scalar = random.Pick({"float", "float", "float", "int", "uint"});
    const bool shares = random.Percent(15);
    const int width = shares ? 2 : random.Between(1, 4);
    const bool is_vector = shares || random.Percent(75);
    const Shape shape = is_vector ? Vector(scalar, width) : random.Pick(kAggregates);
    const bool is_patch = reader == kEvaluation && random.Percent(30);
    const std::string qualifiers = is_patch ? "patch" : Qualifiers(random, shape, reader);
    for (int component = 0; component <= (shares ? 2 : 0); component += 2) {
      std::string layout = "location = " + std::to_string(location);
      if (component != 0) layout += ", component = 2";
      const bool is_shorter = is_vector && width > 2 && random.Percent(20);
      boundary.push_back({prefix + std::to_string(boundary.size()), layout, qualifiers, shape,
                          is_shorter ? Vector(scalar, width - 1) : shape, random.Percent(85),
                          is_patch});
    }
    location += shape.locations;
  }
  return boundary;
}

class StageWriter {
 public:
  StageWriter(Random& random, SpvExecutionModel model) : random_(random), model_(model) {}

  std::string Write(const Boundary& inputs, const Boundary& outputs, bool is_rasterised) {
    for (const Varying& input : inputs) AddInput(input);
    for (const Varying& output : outputs) AddOutput(output);
    if (model_ == kFragment) AddColour();
    if (is_rasterised)
      body_ += model_ == kMesh ? "gl_MeshVerticesEXT[n].gl_Position = CORNER(n);\n"
                               : "gl_Position = CORNER(n);\n";
    return declarations_ + Main();
  }

 private:
  void Declare(const Varying& v, const Shape& shape, const char* direction, bool is_arrayed) {
    declarations_ += "layout(" + v.layout + ") " + v.qualifiers + " " + direction + " " +
                     (shape.is_block ? "Block_" + v.name : "") + shape.type + " " + v.name +
                     (is_arrayed ? "[]" : "") + shape.array + ";\n";
  }

  void AddInput(const Varying& v) {
    if (!v.is_declared) return;
    const bool is_arrayed = model_ != kFragment && !v.is_patch;
    Declare(v, v.read, "in", is_arrayed);
    const int chance = random_.Pick({0, 50, 100, 100});
    const std::string name = v.name + (is_arrayed ? random_.Pick({"[n]", "[n]", "[1]"}) : "");
    for (const std::string& lane : v.read.lanes) {
      if (!random_.Percent(chance)) continue;
      // A copy makes the code load the whole vector.
      const bool is_whole = v.read.type.find("vec") <= 1 && random_.Percent(40);
      values_.push_back(is_whole ? Copy(v.read.type, name) + lane : name + lane);
    }
  }

  std::string Copy(const std::string& type, const std::string& value) {
    const std::string copy = "copy" + std::to_string(values_.size());
    body_ += type + " " + copy + " = " + value + ";\n";
    return copy;
  }

  // All the invocations of a patch have to give a patch output the same value.
  std::string Value(const Varying& v, int chance_of_constant) {
    std::string value = std::to_string(random_.Between(1, 9));
    if (!random_.Percent(chance_of_constant)) {
      const bool passes_on = !values_.empty() && !v.is_patch && random_.Percent(70);
      value += " + " + (passes_on    ? "int(" + random_.Pick(values_) + ")"
                        : v.is_patch ? "gl_PrimitiveID"
                                     : "n * " + std::to_string(random_.Between(1, 5)));
    }
    return v.written.scalar + "(" + value + ")";
  }

  void AddOutput(const Varying& v) {
    const bool is_arrayed = model_ == kMesh || (model_ == kControl && !v.is_patch);
    Declare(v, v.written, "out", is_arrayed);
    const std::string name = v.name + (!is_arrayed       ? ""
                                       : model_ == kMesh ? "[n]"
                                                         : "[gl_InvocationID]");
    const int chance_of_constant = random_.Pick({0, 0, 40, 100});
    Strings parts;
    for (size_t i = 0; i < v.written.lanes.size(); i++)
      parts.push_back(Value(v, chance_of_constant));
    if (!v.written.is_block && random_.Percent(60)) {
      body_ += name + " = " + v.written.type + v.written.array + "(" + Join(parts, ", ") + ");\n";
    } else {
      for (size_t i = 0; i < parts.size(); i++)
        body_ += name + v.written.lanes[i] + " = " + parts[i] + ";\n";
    }
    if (v.is_patch) return;
    const std::string lane = random_.Pick(v.written.lanes);
    if (random_.Percent(20)) body_ += "if (n == 1) " + name + lane + " = " + Value(v, 80) + ";\n";
    if (model_ == kMesh || !random_.Percent(20)) return;
    if (model_ == kControl) body_ += "barrier();\n";
    values_.push_back((model_ == kControl ? v.name + "[(n + 1) % 3]" : name) + lane);
  }

  void AddColour() {
    declarations_ += "layout(location = 0) out uvec4 colour;\n";
    body_ += "uint sum = 1u;\n";
    for (const std::string& value : values_)
      body_ += "sum = sum * 31u + uint(float(" + value + ") * 16.0 + 0.37);\n";
    body_ += "colour = uvec4(sum);\n";
  }

  std::string Main() {
    switch (model_) {
      case kVertex:
        return "void main() {\nint n = gl_VertexIndex;\n" + body_ + "}\n";
      case kControl:
        return "layout(vertices = 3) out;\nvoid main() {\nint n = gl_InvocationID;\n" + body_ +
               "gl_TessLevelOuter = float[](1, 1, 1, 1);\ngl_TessLevelInner = float[](1, 1);\n}\n";
      case kEvaluation:
        return "layout(triangles) in;\nvoid main() {\n"
               "int n = int(gl_TessCoord.y + 2.0 * gl_TessCoord.z);\n" +
               body_ + "}\n";
      case kGeometry:
        return "layout(triangles) in;\nlayout(triangle_strip, max_vertices = 3) out;\n"
               "void corner(int n) {\n" +
               body_ + "EmitVertex();\n}\nvoid main() { " +
               random_.Pick(
                   {"for (int n = 0; n < 3; n++) corner(n);", "corner(0); corner(1); corner(2);"}) +
               " }\n";
      case kMesh:
        return "layout(local_size_x = 3) in;\n"
               "layout(triangles, max_vertices = 3, max_primitives = 1) out;\nvoid main() {\n"
               "SetMeshOutputsEXT(3, 1);\nint n = int(gl_LocalInvocationIndex);\n" +
               body_ + "if (n == 0) gl_PrimitiveTriangleIndicesEXT[0] = uvec3(0, 1, 2);\n}\n";
      default:
        return "void main() {\n" + body_ + "}\n";
    }
  }

  Random& random_;
  SpvExecutionModel model_;
  std::string declarations_, body_;
  Strings values_;  // The scalars that later code may read.
};

}  // namespace

std::string StagePrelude(SpvExecutionModel model) {
  const bool is_mesh = model == kMesh || model == SpvExecutionModelTaskEXT;
  return std::string("#version 450\n") +
         (is_mesh ? "#extension GL_EXT_mesh_shader : require\n" : "") +
         "#define CORNER(n) (vec4(((n) & 1) * 2 - 1, ((n) & 2) - 1, 0, 1) * float(1 << (n)))\n";
}

StageChain GenerateStageChain(uint64_t seed) {
  const std::vector<SpvExecutionModel> kChains[] = {
      {kVertex, kFragment},
      {kVertex, kGeometry, kFragment},
      {kVertex, kControl, kEvaluation, kFragment},
      {kMesh, kFragment},
      {kVertex, kFragment},
      {kVertex, kControl, kEvaluation, kGeometry, kFragment}};
  const std::vector<SpvExecutionModel>& models = kChains[seed % std::size(kChains)];
  Random random(seed);
  StageChain chain;
  Boundary inputs;
  for (size_t i = 0; i < models.size(); i++) {
    Boundary outputs;
    if (i + 1 < models.size())
      outputs = DrawBoundary(random, std::string(1, static_cast<char>('a' + i)), models[i + 1]);
    const bool is_rasterised = i + 2 == models.size();
    chain.push_back(
        {models[i], StageWriter(random, models[i]).Write(inputs, outputs, is_rasterised)});
    inputs = outputs;
  }
  return chain;
}

}  // namespace oracle
