#include <zlib.h>

#include <algorithm>
#include <cstring>

#include "import/assimp_survey.h"
#include "import/hierarchy_check.h"
#include "import/placing.h"
#include "import/text_reader.h"
#include "import/unpacked_total.h"

namespace midge::host {
namespace {

/// Where a binary file has an array.
struct Array {
  char type = 0;
  bool packed = false;
  uint64_t size = 0;  ///< In bytes, once unpacked.
  std::string_view bytes;
};

/// Numbers are kept as text. Embedded files, and the arrays of text files, are skipped.
struct Record {
  std::string_view name;
  std::vector<std::string> values;
  std::vector<Record> children;
  Array array{};

  const Record* child(std::string_view wanted) const {
    const auto found =
        std::find_if(children.begin(), children.end(), [&](const Record& r) { return r.name == wanted; });
    return found != children.end() ? &*found : nullptr;
  }
  std::string_view value(size_t index) const { return index < values.size() ? values[index] : std::string_view(); }
};

constexpr size_t kValuesKept = 7;
constexpr size_t kLongestValue = 1024;

void keep(Record& record, std::string_view value) {
  if (record.values.size() < kValuesKept) record.values.emplace_back(value.substr(0, kLongestValue));
}

[[noreturn]] void truncated() { throw BadInput("truncated: the FBX data ends inside a record"); }

void checkVersion(uint32_t version) {
  if (version < 7100)
    throw BadInput("FBX version " + std::to_string(version) + " is too old; save it as FBX 2011 or later");
}

class BinaryReader {
 public:
  explicit BinaryReader(std::string_view bytes) : bytes_(bytes), unpacked_(bytes.size()) {}

  Record read() {
    take(22);
    if (number<uint8_t>() != 0) throw BadInput("big-endian FBX is not supported");
    const auto version = number<uint32_t>();
    checkVersion(version);
    wide_ = version >= 7500;
    Record root;
    while (record(root, 0)) {
    }
    return root;
  }

 private:
  std::string_view take(uint64_t size) {
    if (size > bytes_.size() - at_) truncated();
    at_ += size;
    return bytes_.substr(at_ - size, size);
  }
  template <typename Number>
  Number number() {
    Number value{};
    std::memcpy(&value, take(sizeof value).data(), sizeof value);
    return value;
  }
  uint64_t offset() { return wide_ ? number<uint64_t>() : number<uint32_t>(); }

  /// False at the empty record that ends a list.
  bool record(Record& parent, size_t depth) {
    limits::check(depth, limits::nesting, "levels of nested records");
    const uint64_t end = offset();
    const uint64_t count = offset();
    offset();
    const std::string_view name = take(number<uint8_t>());
    if (end == 0) return false;
    if (end > bytes_.size()) truncated();
    Record& result = parent.children.emplace_back(Record{name, {}, {}});
    for (uint64_t i = 0; i < count; ++i) keep(result, property(result.array));
    while (at_ < end && record(result, depth + 1)) {
    }
    if (at_ != end) throw BadInput("the FBX record " + inQuotes(name) + " is damaged");
    return true;
  }

  std::string property(Array& array) {
    const char type = number<char>();
    if (type == 'C') return std::to_string(number<uint8_t>());
    if (type == 'Y') return std::to_string(number<int16_t>());
    if (type == 'I') return std::to_string(number<int32_t>());
    if (type == 'L') return std::to_string(number<int64_t>());
    if (type == 'F') return std::to_string(number<float>());
    if (type == 'D') return std::to_string(number<double>());
    if (type == 'S' || type == 'R') return std::string(take(number<uint32_t>()).substr(0, kLongestValue));
    const uint64_t width = type == 'd' || type == 'l' ? 8 : type == 'f' || type == 'i' ? 4 : 1;
    if (width == 1 && type != 'b' && type != 'c') throw BadInput("an FBX record has a value of unknown type");
    const uint64_t claimed = number<uint32_t>() * width;
    const bool packed = number<uint32_t>() != 0;
    array = {type, packed, claimed, take(number<uint32_t>())};
    const uint64_t size = array.bytes.size();
    if (packed) unpacked_.add(claimed);
    if (!packed && claimed != size) throw BadInput("an FBX array is not as long as it claims");
    return {};
  }

  std::string_view bytes_;
  UnpackedTotal unpacked_;
  size_t at_ = 0;
  bool wide_ = false;
};

Record readAscii(std::string_view text) {
  Record root;
  std::vector<Record*> open{&root};
  const auto endsWord = [](char c) {
    return static_cast<unsigned char>(c) <= ' ' || std::strchr(",:{};\"", c) != nullptr;
  };
  for (size_t at = 0; at < text.size();) {
    std::vector<Record>& siblings = open.back()->children;
    const char c = text[at];
    size_t end = at + 1;
    if (c == ';') {
      end = text.find_first_of("\r\n", at);
    } else if (c == '{') {
      if (siblings.empty()) throw BadInput("not an FBX file");
      open.push_back(&siblings.back());
      limits::check(open.size(), limits::nesting, "levels of nested records");
    } else if (c == '}') {
      open.pop_back();
      if (open.empty()) throw BadInput("the FBX text has a '}' too many");
    } else if (c == '"') {
      end = text.find('"', at + 1);
      if (end == std::string_view::npos) truncated();
      if (!siblings.empty()) keep(siblings.back(), text.substr(at + 1, end - at - 1));
      ++end;
    } else if (!endsWord(c)) {
      end = static_cast<size_t>(std::find_if(text.begin() + at, text.end(), endsWord) - text.begin());
      const std::string_view word = text.substr(at, end - at);
      if (text.substr(end, 1) == ":") {
        siblings.push_back({word, {}, {}});
      } else if (c == '*') {
        if (parseNumber<uint64_t>(word.substr(1)).value_or(UINT64_MAX) > text.size() - at) {
          throw BadInput("truncated: an FBX array claims more numbers than the file holds");
        }
      } else if (!siblings.empty()) {
        keep(siblings.back(), word);
      }
    }
    at = end;
  }
  if (open.size() > 1) truncated();
  return root;
}

/// Text has "Class::name"; binary has "name", a zero byte, a one and "Class".
std::string nameOf(const Record& object) {
  const std::string_view name = object.value(1);
  if (const size_t zero = name.find('\0'); zero != std::string_view::npos) return std::string(name.substr(0, zero));
  const size_t colons = name.find("::");
  return std::string(colons == std::string_view::npos ? name : name.substr(colons + 2));
}

/// One of the numbers of an object's property, if the object gives it.
std::optional<float> propertyOf(const Record& object, std::string_view name, size_t index = 0) {
  constexpr size_t kFirstNumber = 4;
  if (const Record* properties = object.child("Properties70")) {
    for (const Record& property : properties->children) {
      if (property.value(0) == name) return parseNumber<float>(property.value(kFirstNumber + index));
    }
  }
  return std::nullopt;
}

float weightOf(const Record& channel) {
  const Record* plain = channel.child("DeformPercent");
  const float percent = plain != nullptr ? parseNumber<float>(plain->value(0)).value_or(0) : 0;
  return propertyOf(channel, "DeformPercent").value_or(percent) / 100;
}

Transform geometricRotationOf(const Record& model) {
  const auto turn = [&model](const Vector3& axis, size_t index) {
    return rotationBy(axis, propertyOf(model, "GeometricRotation", index).value_or(0) * M_PI / 180);
  };
  return turn({0, 0, 1}, 2) * turn({0, 1, 0}, 1) * turn({1, 0, 0}, 0);
}

/// The objects, and what is connected to each.
class Graph {
 public:
  Graph(const Record& objects, const Record& connections) {
    std::map<std::string_view, const Record*> byId;
    for (const Record& object : objects.children) byId[object.value(0)] = &object;
    for (const Record& connection : connections.children) {
      const auto child = byId.find(connection.value(1));
      const auto parent = byId.find(connection.value(2));
      if (connection.value(0) == "OO" && child != byId.end() && parent != byId.end()) {
        children_[parent->second].push_back(child->second);
      }
    }
  }

  std::vector<const Record*> childrenOf(const Record* parent, std::string_view kind) const {
    std::vector<const Record*> result;
    if (const auto found = children_.find(parent); found != children_.end()) {
      std::copy_if(found->second.begin(), found->second.end(), std::back_inserter(result),
                   [kind](const Record* child) { return child->name == kind; });
    }
    return result;
  }

 private:
  std::map<const Record*, std::vector<const Record*>> children_;
};

/// Empty unless the record has that child, and it is an array of FBX's `type`.
template <typename Number>
std::vector<Number> arrayOf(const Record& record, std::string_view name, char type) {
  const Record* child = record.child(name);
  if (child == nullptr || child->array.type != type || child->array.size == 0) return {};
  const Array& array = child->array;
  std::vector<Number> numbers(array.size / sizeof(Number));
  uLongf size = array.size;
  if (!array.packed) {
    std::memcpy(numbers.data(), array.bytes.data(), size);
  } else if (uncompress(reinterpret_cast<Bytef*>(numbers.data()), &size,
                        reinterpret_cast<const Bytef*>(array.bytes.data()), array.bytes.size()) != Z_OK) {
    throw BadInput("the FBX array " + inQuotes(name) + " is damaged");
  }
  return numbers;
}

/// Blender writes a shape key's vertex group where other programs have one percentage for each shape.
MorphMask maskOf(const Record& geometry, const Record& channel, const Record& shape) {
  const auto percents = arrayOf<double>(channel, "FullWeights", 'd');
  if (percents.size() < 2 || std::all_of(percents.begin(), percents.end(), [](double p) { return p == 100; }))
    return {};
  const auto indices = arrayOf<uint32_t>(shape, "Indexes", 'i');
  const auto points = arrayOf<double>(geometry, "Vertices", 'd');
  MorphMask mask;
  for (size_t i = 0; i < indices.size() && indices.size() == percents.size(); ++i) {
    if (indices[i] >= points.size() / 3) throw BadInput("a morph target moves a vertex that does not exist");
    const double* p = &points[size_t{3} * indices[i]];
    mask[{static_cast<float>(p[0]), static_cast<float>(p[1]), static_cast<float>(p[2])}] =
        static_cast<float>(percents[i] / 100);
  }
  return mask;
}

void addMorphWeights(const Graph& graph, const Record* geometry, const std::string& meshName, Survey& survey) {
  for (const Record* deformer : graph.childrenOf(geometry, "Deformer")) {
    for (const Record* channel : graph.childrenOf(deformer, "Deformer")) {
      const std::vector<const Record*> shapes = graph.childrenOf(channel, "Geometry");
      if (shapes.empty()) continue;
      const Survey::Morph morph{weightOf(*channel),
                                shapes.size() == 1 ? maskOf(*geometry, *channel, *shapes[0]) : MorphMask()};
      // assimp names a target after its channel, or after its shape if the mesh has several materials.
      survey.morphs[{meshName, nameOf(*channel)}] = morph;
      survey.morphs[{meshName, nameOf(*shapes.back())}] = morph;
      if (shapes.size() > 1) survey.warnings.emplace_back("in-between morph shapes were left out");
    }
  }
}

void warnOfApproximations(const Record& object, Survey& survey) {
  const auto setting = [&object](std::string_view name) {
    const Record* found = object.child(name);
    return found != nullptr ? found->value(0) : "";
  };
  if (parseNumber<int>(setting("Smoothness")).value_or(0) > 0) {
    survey.warnings.emplace_back("subdivision was left out; apply it before exporting");
  }
  if (setting("SkinningType") == "DualQuaternion" || setting("SkinningType") == "Blend") {
    survey.warnings.emplace_back("a dual-quaternion skin was posed as a linear one");
  }
}

}  // namespace

Survey surveyFbx(const std::filesystem::path& file, std::string_view bytes) {
  const Record root = startsWith(bytes, "Kaydara FBX Binary") ? BinaryReader(bytes).read() : readAscii(bytes);
  const Record* header = root.child("FBXHeaderExtension");
  if (const Record* version = header != nullptr ? header->child("FBXVersion") : nullptr) {
    checkVersion(parseNumber<uint32_t>(version->value(0)).value_or(0));
  }
  const Record* objects = root.child("Objects");
  const Record* connections = root.child("Connections");
  if (objects == nullptr || connections == nullptr) {
    throw BadInput("truncated, or not FBX: its objects or their connections are missing");
  }
  const Graph graph(*objects, *connections);
  Survey survey;
  HierarchyCheck<const Record*> check(file);
  std::map<const Record*, std::vector<const Record*>> firstMaterials;
  for (const Record& model : objects->children) {
    warnOfApproximations(model, survey);
    if (model.name != "Model") continue;
    if (propertyOf(model, "RotationOrder").value_or(0) != 0 && propertyOf(model, "GeometricRotation")) {
      survey.geometricRotations[nameOf(model)] = geometricRotationOf(model);
    }
    for (const Record* child : graph.childrenOf(&model, "Model")) check.add(&model, child);
    for (const Record* geometry : graph.childrenOf(&model, "Geometry")) {
      if (geometry->value(2) != "Mesh") {
        survey.warnings.push_back("geometry of the kind " + inQuotes(geometry->value(2)) + " was left out");
      }
      const std::vector<const Record*> materials = graph.childrenOf(&model, "Material");
      const auto [first, isNew] = firstMaterials.try_emplace(geometry, materials);
      if (first->second != materials) {
        survey.warnings.push_back("all uses of the mesh " + inQuotes(nameOf(*geometry)) + " take one use's materials");
      }
      const std::string name = nameOf(*geometry);
      if (isNew || name.empty()) addMorphWeights(graph, geometry, name.empty() ? nameOf(model) : name, survey);
    }
  }
  check.run();
  return survey;
}

}  // namespace midge::host
