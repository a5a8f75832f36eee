#include "midge/gl/program.h"

#include <GLES3/gl3.h>

#include <algorithm>
#include <cctype>
#include <tuple>

namespace midge::gl {
namespace {

using Cause = Failure::Cause;

struct Variable {
  std::string name;
  GLenum type;
  GLint count;
  GLint location = -1;
};

template <class GetNumber, class GetLog>
std::string logOf(GLuint object, GetNumber getNumber, GetLog getLog) {
  GLint length = 0;
  getNumber(object, GL_INFO_LOG_LENGTH, &length);
  std::string log(length, '\0');
  getLog(object, length, &length, log.data());
  return log.substr(0, length);
}

void attach(GLuint program, GLenum type, std::string_view source) {
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  if (source.substr(0, 3) == kByteOrderMark) source.remove_prefix(3);
  // `#version` must come first, even before the line break that opens a raw string. `#line` keeps the log's numbers.
  std::string text = "#version 300 es\nprecision highp float;\n#line 1\n";
  const size_t start = std::min(source.find_first_not_of(" \t\r\n"), source.size());
  if (source.find("#version") != std::string_view::npos) {
    const size_t end = source.substr(start, 8) == "#version" ? std::min(source.find('\n', start), source.size()) : 0;
    const auto line = 1 + std::count(source.begin(), source.begin() + end, '\n');
    text = end > 0 ? std::string(source.substr(start, end - start)) + "\n#line " + std::to_string(line) + "\n" : "";
    source.remove_prefix(end);
  }
  text += source;

  const GLuint shader = glCreateShader(type);
  const char* characters = text.c_str();
  glShaderSource(shader, 1, &characters, nullptr);
  glCompileShader(shader);
  glAttachShader(program, shader);
  glDeleteShader(shader);  // It lasts as long as the program.
  GLint compiled = GL_FALSE;
  glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
  if (compiled == GL_FALSE) {
    throw Failure(Cause::kGlsl, std::string(type == GL_VERTEX_SHADER ? "the vertex" : "the fragment") +
                                    " shader does not compile:\n" + logOf(shader, glGetShaderiv, glGetShaderInfoLog));
  }
}

template <class GetActive>
std::vector<Variable> variablesOf(GLuint program, GLenum countName, GLenum lengthName, GetActive getActive) {
  GLint count = 0;
  GLint longest = 0;
  glGetProgramiv(program, countName, &count);
  glGetProgramiv(program, lengthName, &longest);
  std::vector<Variable> variables(count);
  for (GLint i = 0; i < count; ++i) {
    Variable& variable = variables[i];
    GLsizei length = 0;
    variable.name.resize(longest);
    getActive(program, i, longest, &length, &variable.count, &variable.type, variable.name.data());
    variable.name.resize(length);
  }
  return variables;
}

bool mentions(std::string_view text, std::string_view word) {
  const auto isWordAt = [&](size_t i) {
    return i < text.size() && (std::isalnum(static_cast<unsigned char>(text[i])) != 0 || text[i] == '_');
  };
  for (size_t at = text.find(word); at != std::string_view::npos; at = text.find(word, at + 1)) {
    if (!isWordAt(at - 1) && !isWordAt(at + word.size())) return true;
  }
  return false;
}

}  // namespace

struct Program::Linked {
  Object program{Object::Kind::kProgram};
  std::string sources;
  std::vector<Input> inputs;
  std::vector<Variable> uniforms;  ///< One for each item of an array.

  std::vector<Variable>::const_iterator find(std::string_view name) const {
    return std::find_if(uniforms.begin(), uniforms.end(), [&](const Variable& u) { return u.name == name; });
  }
};

Program::Program(const std::string& vertexShader, const std::string& fragmentShader) {
  const auto linked = std::make_shared<Linked>();
  const GLuint program = linked->program.name();
  attach(program, GL_VERTEX_SHADER, vertexShader);
  attach(program, GL_FRAGMENT_SHADER, fragmentShader);
  glLinkProgram(program);
  GLint isLinked = GL_FALSE;
  glGetProgramiv(program, GL_LINK_STATUS, &isLinked);
  if (isLinked == GL_FALSE) {
    throw Failure(Cause::kGlsl, "the shaders do not link:\n" + logOf(program, glGetProgramiv, glGetProgramInfoLog));
  }
  linked->sources = vertexShader + "\n" + fragmentShader;
  for (const Variable& input :
       variablesOf(program, GL_ACTIVE_ATTRIBUTES, GL_ACTIVE_ATTRIBUTE_MAX_LENGTH, glGetActiveAttrib)) {
    const GLint location = glGetAttribLocation(program, input.name.c_str());
    if (location < 0) continue;  // Such as gl_VertexID.
    const bool isVector = input.type == GL_FLOAT || (input.type >= GL_FLOAT_VEC2 && input.type <= GL_FLOAT_VEC4);
    if (input.name == kInstanceTransform ? input.type != GL_FLOAT_MAT4x3 : !isVector) {
      throw Failure(Cause::kUnsupported,
                    "the attribute \"" + input.name + "\" must be " +
                        (input.name == kInstanceTransform ? "a mat4x3" : "a float or a vec2 to vec4"));
    }
    linked->inputs.push_back({input.name, location});
  }
  for (const Variable& uniform :
       variablesOf(program, GL_ACTIVE_UNIFORMS, GL_ACTIVE_UNIFORM_MAX_LENGTH, glGetActiveUniform)) {
    for (GLint i = 0; i < uniform.count; ++i) {
      Variable item = uniform;
      if (i > 0) item.name = uniform.name.substr(0, uniform.name.rfind('[') + 1) + std::to_string(i) + "]";
      item.location = glGetUniformLocation(program, item.name.c_str());
      linked->uniforms.push_back(std::move(item));
    }
  }
  values_.resize(linked->uniforms.size());
  linked_ = linked;
}

Program::Value* Program::find(std::string_view name, std::initializer_list<uint32_t> types) {
  const auto refuse = [&](const char* why) {
    return Failure(Cause::kBadUniform, "the uniform \"" + std::string(name) + "\" " + why);
  };
  const auto uniform = linked_->find(name);
  if (uniform == linked_->uniforms.end()) {
    if (has(std::string(name) + "[0]")) throw refuse("is an array: name one of its items");
    if (!mentions(linked_->sources, name.substr(0, name.find_first_of("[.")))) throw refuse("is not in the shaders");
    return nullptr;
  }
  if (std::count(types.begin(), types.end(), uniform->type) == 0) throw refuse("has another type than its value");
  return &values_[uniform - linked_->uniforms.begin()];
}

Program& Program::setFloats(std::string_view name, std::initializer_list<uint32_t> types, const Matrix4& floats) {
  if (Value* value = find(name, types)) value->floats = floats;
  return *this;
}

Program& Program::set(std::string_view name, int value) {
  if (Value* slot = find(name, {GL_INT, GL_UNSIGNED_INT, GL_BOOL, GL_FLOAT})) slot->floats[0] = slot->integer = value;
  return *this;
}
Program& Program::set(std::string_view name, float value) { return setFloats(name, {GL_FLOAT}, {value}); }
Program& Program::set(std::string_view name, Vector2 value) {
  return setFloats(name, {GL_FLOAT_VEC2}, {value.x, value.y});
}
Program& Program::set(std::string_view name, const Vector3& value) {
  return setFloats(name, {GL_FLOAT_VEC3}, {value.x, value.y, value.z});
}
Program& Program::set(std::string_view name, const Vector4& value) {
  return setFloats(name, {GL_FLOAT_VEC4}, {value.x, value.y, value.z, value.w});
}
Program& Program::set(std::string_view name, Color value) {
  const Vector3 v = fractionsOf(value);
  return setFloats(name, {GL_FLOAT_VEC3, GL_FLOAT_VEC4}, {v.x, v.y, v.z, 1});
}
Program& Program::set(std::string_view name, const Matrix3& value) {
  const auto& [x, y, z] = value;
  return setFloats(name, {GL_FLOAT_MAT3}, {x.x, x.y, x.z, y.x, y.y, y.z, z.x, z.y, z.z});
}
Program& Program::set(std::string_view name, const Matrix4& value) { return setFloats(name, {GL_FLOAT_MAT4}, value); }
Program& Program::set(std::string_view name, const Transform& value) {
  const auto& [x, y, z] = value.linear;
  const Vector3& w = value.translation;
  return set(name, Matrix4{x.x, x.y, x.z, 0, y.x, y.y, y.z, 0, z.x, z.y, z.z, 0, w.x, w.y, w.z, 1});
}
Program& Program::set(std::string_view name, std::shared_ptr<const Image> image, const Sampling& sampling) {
  if (Value* value = find(name, {GL_SAMPLER_2D})) *value = {{}, 0, std::move(image), sampling};
  return *this;
}

bool Program::has(std::string_view name) const { return linked_->find(name) != linked_->uniforms.end(); }

const std::vector<Program::Input>& Program::inputs() const { return linked_->inputs; }

void Program::use() const {
  glUseProgram(linked_->program.name());
  GLint unit = 0;
  for (size_t i = 0; i < values_.size(); ++i) {
    const Variable& uniform = linked_->uniforms[i];
    const GLint at = uniform.location;
    const Value& value = values_[i];
    const float* floats = value.floats.data();
    if (uniform.type == GL_INT || uniform.type == GL_BOOL) glUniform1i(at, value.integer);
    if (uniform.type == GL_UNSIGNED_INT) glUniform1ui(at, value.integer);
    if (uniform.type == GL_FLOAT) glUniform1fv(at, 1, floats);
    if (uniform.type == GL_FLOAT_VEC2) glUniform2fv(at, 1, floats);
    if (uniform.type == GL_FLOAT_VEC3) glUniform3fv(at, 1, floats);
    if (uniform.type == GL_FLOAT_VEC4) glUniform4fv(at, 1, floats);
    if (uniform.type == GL_FLOAT_MAT3) glUniformMatrix3fv(at, 1, GL_FALSE, floats);
    if (uniform.type == GL_FLOAT_MAT4) glUniformMatrix4fv(at, 1, GL_FALSE, floats);
    if (uniform.type == GL_SAMPLER_2D) {
      if (!value.image) throw Failure(Cause::kBadUniform, "the uniform \"" + uniform.name + "\" has no image");
      value.image->bind(unit, value.sampling);
      glUniform1i(at, unit++);
    }
  }
}

bool Program::operator==(const Program& other) const {
  const auto fieldsOf = [](const Value& v) {
    const Sampling& s = v.sampling;
    return std::tie(v.floats, v.integer, v.image, s.filter, s.wrapU, s.wrapV, s.mipLevels);
  };
  return linked_ == other.linked_ &&
         std::equal(values_.begin(), values_.end(), other.values_.begin(),
                    [&](const Value& a, const Value& b) { return fieldsOf(a) == fieldsOf(b); });
}

}  // namespace midge::gl
