#include "midge/gl/mesh_buffers.h"

#include <GLES3/gl3.h>

#include <algorithm>
#include <cstddef>

namespace midge::gl {
namespace {

GLenum typeOf(ComponentType type) {
  constexpr GLenum kTypes[] = {GL_FLOAT, GL_UNSIGNED_BYTE, GL_BYTE, GL_UNSIGNED_SHORT, GL_SHORT};
  return kTypes[static_cast<int>(type)];
}

GLenum modeOf(Topology topology) {
  constexpr GLenum kModes[] = {GL_TRIANGLES, GL_TRIANGLE_STRIP, GL_TRIANGLE_FAN, GL_LINES, GL_LINE_STRIP, GL_POINTS};
  return kModes[static_cast<int>(topology)];
}

const void* asPointer(size_t offset) { return reinterpret_cast<const void*>(offset); }

/// Turns attribute arrays on, and off again at its end.
class Arrays {
 public:
  Arrays() = default;
  Arrays(const Arrays&) = delete;
  ~Arrays() {
    for (const GLuint location : locations_) glDisableVertexAttribArray(location);
  }

  void add(GLuint location, const Object& buffer, const Attribute& attribute, GLsizei stride, GLuint divisor) {
    locations_.push_back(location);
    glBindBuffer(GL_ARRAY_BUFFER, buffer.name());
    glEnableVertexAttribArray(location);
    glVertexAttribPointer(location, attribute.components, typeOf(attribute.type),
                          attribute.type != ComponentType::kFloat, stride, asPointer(attribute.offset));
    glVertexAttribDivisor(location, divisor);
  }

 private:
  std::vector<GLuint> locations_;
};

}  // namespace

MeshBuffers::MeshBuffers(const Mesh& mesh) : mesh_(&mesh), stream_(dynamic_cast<const StreamMesh*>(&mesh)) {
  if (stream_ == nullptr) {
    unpack();
    return;
  }
  if (!mesh.status() && !(stream_->isDynamic() && mesh.status().error == Error::kEmptyMesh))
    throw Failure(mesh.status());
  allocate(stream_->capacity(), stream_->isDynamic());
  upload({0, data().vertexCount, 0, static_cast<uint32_t>(data().indices.count)});
  revision_ = stream_->revision();
  if (!stream_->isDynamic()) measureRadius();
}

void MeshBuffers::measureRadius() {
  const Attribute& position = *layout().find(kPosition);
  measuredCenter_ = mesh_->center();
  float farthest = 0;
  for (uint32_t i = 0; i < data().vertexCount; ++i) {
    farthest = std::max(farthest, length(data().read(position, i).xyz() - measuredCenter_));
  }
  exactRadius_ = farthest;
}

float MeshBuffers::widestLine() const {
  float widest = 0;
  for (uint32_t i = 0; i < numRanges(); ++i) {
    if (cornersOf(range(i).topology) < 3) widest = std::max(widest, range(i).width);
  }
  return widest;
}

void MeshBuffers::update() {
  if (stream_ == nullptr) {
    // A mesh with a source may have moved without saying so.
    if (mesh_->source() != nullptr || mesh_->version() != revision_) unpack();
  } else if (stream_->revision() != revision_) {
    upload(stream_->changedSince(revision_));
    revision_ = stream_->revision();
  }
}

void MeshBuffers::unpack() {
  const Mesh& mesh = *mesh_;
  if (!mesh.status()) throw Failure(mesh.status());
  VertexLayout& layout = unpacked_.layout = VertexLayout().add(kPosition, 3);
  if (mesh.has(kVertexNormals)) layout.add(kNormal, 3);
  if (mesh.has(kVertexColors)) layout.add(kColor, 3);
  if (mesh.has(kVertexUVs)) layout.add(kUV0, 2);
  if (mesh.has(kLightmapUVs)) layout.add(kUV1, 2);

  std::vector<float> vertices;
  std::vector<uint32_t> indices;
  const auto add3 = [&](const Vector3& v) { vertices.insert(vertices.end(), {v.x, v.y, v.z}); };
  const auto add2 = [&](Vector2 v) { vertices.insert(vertices.end(), {v.x, v.y}); };
  constexpr uint32_t kUnseen = UINT32_MAX;
  std::vector<uint32_t> vertexOf(size_t{mesh.numChunks()} * kMaxChunkVertices, kUnseen);
  uint32_t count = 0;
  ranges_.assign(mesh.numSubMeshes(), {});
  mesh.forEachFace([&](uint32_t, uint32_t, uint32_t, uint32_t, uint32_t a0, uint32_t a1, uint32_t a2) {
    DrawRange& range = ranges_[mesh.getChunk(a0 / kMaxChunkVertices).subMesh];
    if (range.count == 0) range.first = indices.size();
    range.count += 3;
    for (const uint32_t a : {a0, a1, a2}) {
      if (vertexOf[a] == kUnseen) {
        vertexOf[a] = count++;
        add3(mesh.attrPosition(a));
        if (mesh.has(kVertexNormals)) add3(mesh.attrNormal(a));
        if (mesh.has(kVertexColors)) add3(fractionsOf(mesh.attrColor(a)));
        if (mesh.has(kVertexUVs)) add2(mesh.attrUV(a));
        if (mesh.has(kLightmapUVs)) add2(mesh.attrLightmapUV(a));
      }
      indices.push_back(vertexOf[a]);
    }
  });
  unpacked_.streams[0] = vertices.data();
  unpacked_.indices = indices;
  unpacked_.ranges = ranges_.data();
  unpacked_.rangeCount = ranges_.size();
  const auto indexCount = static_cast<uint32_t>(indices.size());
  allocate({count, indexCount}, mesh.source() != nullptr);
  upload({0, count, 0, indexCount});
  unpacked_.streams[0] = unpacked_.indices.data = nullptr;
  revision_ = mesh.version();
}

void MeshBuffers::allocate(const StreamCapacity& capacity, bool isDynamic) {
  const GLenum usage = isDynamic ? GL_DYNAMIC_DRAW : GL_STATIC_DRAW;
  for (uint32_t i = 0; i < layout().numStreams(); ++i) {
    if (i == vertices_.size()) vertices_.emplace_back(Object::Kind::kBuffer);
    glBindBuffer(GL_ARRAY_BUFFER, vertices_[i].name());
    glBufferData(GL_ARRAY_BUFFER, size_t{capacity.vertices} * layout().stride(i), nullptr, usage);
  }
  glBindVertexArray(0);
  glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, indices_.name());
  glBufferData(GL_ELEMENT_ARRAY_BUFFER, capacity.indices * static_cast<size_t>(data().indices.type), nullptr, usage);
  checkErrors("making a mesh's buffers");
}

void MeshBuffers::upload(const StreamChange& change) {
  const auto write = [this](const Object& buffer, const void* items, size_t size, size_t first, size_t end) {
    if (first >= end) return;
    glBindBuffer(GL_COPY_WRITE_BUFFER, buffer.name());
    glBufferSubData(GL_COPY_WRITE_BUFFER, first * size, (end - first) * size,
                    static_cast<const uint8_t*>(items) + first * size);
    bytesUploaded_ += (end - first) * size;
  };
  for (uint32_t i = 0; i < layout().numStreams(); ++i) {
    write(vertices_[i], data().streams[i], layout().stride(i), change.firstVertex, change.endVertex);
  }
  write(indices_, data().indices.data, static_cast<size_t>(data().indices.type), change.firstIndex, change.endIndex);
}

void MeshBuffers::check(const Program& program) const {
  for (const auto& [name, location] : program.inputs()) {
    if (name == kInstanceTransform || name == kInstanceColor || layout().find(name.c_str()) != nullptr) continue;
    std::string message = "the shader's attribute \"" + name + "\" is missing from the layout, which has";
    for (uint32_t i = 0; i < layout().numAttributes(); ++i) {
      message += std::string(i > 0 ? ", " : " ") + layout().attribute(i).name;
    }
    throw Failure(Failure::Cause::kMissingAttribute, message);
  }
}

void MeshBuffers::draw(const Program& program, const std::vector<Instance>& instances) {
  update();
  check(program);
  Program sized = program;
  for (uint32_t i = 0; i < numRanges(); ++i) {
    if (sized.has(kPointSize)) sized.set(kPointSize, range(i).width);
    drawRange(i, sized, instances.data(), instances.size());
  }
  checkErrors("drawing a mesh");
}

void MeshBuffers::drawRange(uint32_t index, const Program& program, const Instance* instances, size_t count) const {
  const DrawRange& part = range(index);
  if (part.numPrimitives() == 0) return;
  program.use();
  glBindVertexArray(0);
  glBindBuffer(GL_ARRAY_BUFFER, instances_.name());
  glBufferData(GL_ARRAY_BUFFER, count * sizeof(Instance), instances, GL_STREAM_DRAW);
  Arrays arrays;
  const auto addInstanced = [&](GLuint location, size_t offset) {
    arrays.add(location, instances_, {nullptr, ComponentType::kFloat, 3, 0, static_cast<uint8_t>(offset)},
               sizeof(Instance), 1);
  };
  for (const auto& [name, location] : program.inputs()) {
    if (const Attribute* attribute = layout().find(name.c_str())) {
      arrays.add(location, vertices_[attribute->stream], *attribute, layout().stride(attribute->stream), 0);
    } else if (name == kInstanceColor) {
      addInstanced(location, offsetof(Instance, color));
    } else {
      for (GLuint column = 0; column < 4; ++column) addInstanced(location + column, column * sizeof(Vector3));
    }
  }
  if (cornersOf(part.topology) == 2) glLineWidth(part.width);
  const IndexType type = data().indices.type;
  if (type == IndexType::kNone) {
    glDrawArraysInstanced(modeOf(part.topology), part.first, part.count, count);
  } else {
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, indices_.name());
    glDrawElementsInstanced(modeOf(part.topology), part.count,
                            type == IndexType::k16 ? GL_UNSIGNED_SHORT : GL_UNSIGNED_INT,
                            asPointer(part.first * static_cast<size_t>(type)), count);
  }
}

}  // namespace midge::gl
