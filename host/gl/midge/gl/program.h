#pragma once

#include <array>
#include <memory>
#include <string_view>
#include <vector>

#include "midge/gl/image.h"
#include "midge/math/color.h"
#include "midge/math/transform.h"
#include "midge/streams/stream_data.h"

namespace midge::gl {

/// Column by column, as GLSL has it.
using Matrix4 = std::array<float, 16>;

inline Vector3 fractionsOf(Color color) { return Vector3(color.r, color.g, color.b) * (1.0F / 255); }

// What the back end gives a shader that declares it. The first two are attributes, and the others uniforms.
constexpr const char* kInstanceTransform = "instanceTransform";  ///< A mat4x3 from the mesh to the world.
constexpr const char* kInstanceColor = "instanceColor";          ///< A vec3.
constexpr const char* kViewProjection = "viewProjection";        ///< A mat4 from the world to clip space.
constexpr const char* kPointSize = "pointSize";                  ///< A float, for gl_PointSize: the range's width.

/// A linked pair of GLSL ES shaders, and values for their uniforms. A copy shares the shaders and has its own values.
class Program {
 public:
  struct Input {
    std::string name;
    int32_t location;
  };

  /// A source with no `#version` line is taken as `300 es` with high precision. Throws kGlsl, with the driver's log.
  Program(const std::string& vertexShader, const std::string& fragmentShader);

  // Each throws kBadUniform if the uniform has another type or the shaders never mention it. One that the compiler has
  // dropped as unused is ignored. An array's items are named "lights[2]".
  Program& set(std::string_view name, int value);  ///< Also for a bool or a float.
  Program& set(std::string_view name, float value);
  Program& set(std::string_view name, Vector2 value);
  Program& set(std::string_view name, const Vector3& value);
  Program& set(std::string_view name, const Vector4& value);
  Program& set(std::string_view name, Color value);  ///< A vec3 or a vec4, from 0 to 1.
  Program& set(std::string_view name, const Matrix3& value);
  Program& set(std::string_view name, const Matrix4& value);
  Program& set(std::string_view name, const Transform& value);  ///< A mat4.
  /// The program keeps the image alive.
  Program& set(std::string_view name, std::shared_ptr<const Image> image, const Sampling& sampling = {});

  /// Whether the shaders use a uniform.
  bool has(std::string_view name) const;
  /// The attributes that the vertex shader uses.
  const std::vector<Input>& inputs() const;
  /// Makes it current, with its values. Uniforms that were never set are zero.
  void use() const;
  /// Whether the two have the same shaders and values.
  bool operator==(const Program& other) const;

 private:
  struct Linked;
  struct Value {
    Matrix4 floats{};
    int32_t integer = 0;
    std::shared_ptr<const Image> image;
    Sampling sampling;
  };

  Value* find(std::string_view name, std::initializer_list<uint32_t> types);
  Program& setFloats(std::string_view name, std::initializer_list<uint32_t> types, const Matrix4& floats);

  std::shared_ptr<const Linked> linked_;
  std::vector<Value> values_;
};

}  // namespace midge::gl
