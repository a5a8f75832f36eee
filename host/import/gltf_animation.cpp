#include "import/gltf_animation.h"

#include "import/limits.h"
#include "import/text_reader.h"

namespace midge::host {
namespace {

Interpolation interpolationOf(const JsonView& name) {
  if (!name || name.text() == "LINEAR") return Interpolation::kLinear;
  if (name.text() == "STEP") return Interpolation::kStep;
  if (name.text() != "CUBICSPLINE") name.fail("is not a glTF interpolation");
  return Interpolation::kCubic;
}

class ClipReader {
 public:
  explicit ClipReader(GltfFile& file) : file_(file) {}

  /// Adds a track for each of `count` targets, whose values the sampler interleaves.
  void addTracks(const JsonView& sampler, Channel channel, uint32_t firstTarget, uint32_t count, Clip& clip) {
    const Interpolation interpolation = interpolationOf(sampler["interpolation"]);
    const size_t perKey = interpolation == Interpolation::kCubic ? 3 : 1;
    const Accessor times = file_.accessor(sampler["input"], 1);
    limits::check(keys_ += times.count * count, limits::keys, "animation keys");
    const Accessor output = file_.accessor(sampler["output"], componentsOf(channel), times.count * count * perKey);
    for (uint32_t target = 0; target < count; ++target) {
      const auto item = [&](size_t index) {
        KeyValue value{};
        for (size_t i = 0; i < componentsOf(channel); ++i) value[i] = output.number(index * count + target, i);
        return value;
      };
      Track track{firstTarget + target, channel, interpolation, {}, {}};
      for (size_t key = 0; key < times.count; ++key) {
        track.times.push_back(times.number(key, 0));
        if (perKey == 3 && key > 0) {
          // A key is stored between its arriving and its leaving tangent.
          const float third = (track.times[key] - track.times[key - 1]) / 3;
          track.values.push_back(advanced(item(3 * key - 2), item(3 * key - 1), third));
          track.values.push_back(advanced(item(3 * key + 1), item(3 * key), -third));
        }
        track.values.push_back(item(perKey * key + perKey / 2));
      }
      clip.tracks.push_back(std::move(track));
    }
  }

 private:
  static KeyValue advanced(KeyValue value, const KeyValue& tangent, float seconds) {
    for (size_t i = 0; i < value.size(); ++i) value[i] += tangent[i] * seconds;
    return value;
  }

  GltfFile& file_;
  uint64_t keys_ = 0;
};

}  // namespace

void readClips(GltfFile& file, const std::vector<GltfNodePlace>& places, Model& model) {
  static const std::map<std::string_view, Channel> kChannels{{"translation", Channel::kTranslation},
                                                             {"rotation", Channel::kRotation},
                                                             {"scale", Channel::kScale},
                                                             {"weights", Channel::kMorphWeight}};
  ClipReader reader(file);
  for (const JsonView& animation : file["animations"].items()) {
    Clip& clip = model.rig.clips.emplace_back();
    clip.name = animation["name"].text();
    for (const JsonView& channel : animation["channels"].items()) {
      const JsonView target = channel["target"];
      const auto kind = kChannels.find(target["path"].text());
      if (!target["node"] || kind == kChannels.end()) {
        model.warnings.push_back("animations of " + inQuotes(target["path"].text()) + " were left out");
        continue;
      }
      const GltfNodePlace& place = places[target["node"].indexInto(file["nodes"])];
      const JsonView sampler = animation["samplers"].at(channel["sampler"]);
      if (kind->second != Channel::kMorphWeight) {
        reader.addTracks(sampler, kind->second, place.node, 1, clip);
      } else if (place.morphCount != 0) {
        reader.addTracks(sampler, kind->second, place.firstMorph, place.morphCount, clip);
      }
    }
  }
}

}  // namespace midge::host
