// Draws a packed mesh with its material and a stream mesh with GLSL, on OpenGL with no display, into opengl.ppm.
#include <midge.h>
#include <midge/gl.h>

#include <fstream>
#include <iostream>

using namespace midge;

constexpr char kVertexShader[] = R"(
  in vec2 position;
  in float heat;
  in mat4x3 instanceTransform;
  uniform mat4 viewProjection;
  out float warmth;
  void main() {
    warmth = heat;
    gl_Position = viewProjection * vec4(instanceTransform * vec4(position, 0, 1), 1);
  })";

constexpr char kFragmentShader[] = R"(
  uniform vec3 cold, hot;
  in float warmth;
  out vec4 pixel;
  void main() { pixel = vec4(mix(cold, hot, floor(warmth * 8.0) / 7.0), 1); })";

int main() try {
  const gl::HeadlessContext context;
  const gl::Target target(320, 240);

  const float vertices[] = {-2.6F, -2, 0, 2.6F, -2, 0.5F, -2.6F, 2, 0.5F, 2.6F, 2, 1};
  const StreamMesh backdrop(VertexLayout().add(kPosition, 2).add("heat", 1), {vertices}, {}, Topology::kTriangleStrip);
  gl::MeshBuffers buffers(backdrop);
  gl::Program bands(kVertexShader, kFragmentShader);
  bands.set("cold", Color::rgb(20, 40, 120)).set("hot", Color::rgb(255, 140, 40));

  const TrefoilKnot knot(0.35F);
  const Material glossy = Material().setColor({60, 200, 120}).setSpecular(30, Color::white(), Highlights::kPerPixel);
  MeshInstance object(knot);
  object.setPosition(0, 0, 1);
  object.setMaterial(&glossy);

  gl::Renderer renderer;
  renderer.beginFrame(Camera());
  renderer.draw(buffers, bands);
  renderer.draw(object);
  renderer.endFrame();

  std::ofstream file("opengl.ppm", std::ios::binary);
  file << "P6 320 240 255\n";
  const std::vector<uint8_t> rgba = target.readRgba();
  for (size_t i = 0; i < rgba.size(); i += 4) file << rgba[i] << rgba[i + 1] << rgba[i + 2];
  return file.flush() ? 0 : 1;
} catch (const gl::Failure& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}
