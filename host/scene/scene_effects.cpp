#include "scene/scene_effects.h"

#include <cstring>

#include "import/image.h"
#include "pack/texture_packer.h"
#include "scene/scene_value.h"

namespace midge::host {
namespace {

ShadowPlane readPlane(const Value& source) {
  source.allowKeys({"point", "normal", "thickness", "strength"});
  ShadowPlane plane;
  if (const auto value = source.find("point")) plane.point = value->vector();
  if (const auto value = source.find("normal")) plane.normal = value->direction();
  if (const auto value = source.find("thickness")) plane.thickness = value->number(0);
  if (const auto value = source.find("strength")) plane.strength = value->number(0, 1);
  return plane;
}

BlobShadows readBlobs(const Value& source) {
  source.allowKeys({"opacity", "size", "reach"});
  BlobShadows blobs;
  if (const auto value = source.find("opacity")) blobs.opacity = value->number(0, 1);
  if (const auto value = source.find("size")) blobs.size = value->number(0.5, 4);
  if (const auto value = source.find("reach")) blobs.reach = value->number(0.5, 16);
  return blobs;
}

Fog readFog(const Value& source, Color color) {
  Fog fog{color};
  source.allowKeys({"color", "start", "end", "density", "squared"});
  if (const auto value = source.find("color")) fog.color = value->color();
  if (const auto value = source.find("start")) fog.start = value->number();
  const auto end = source.find("end");
  const auto density = source.find("density");
  const auto squared = source.find("squared");
  if (end.has_value() == density.has_value())
    source.fail("end is for linear fog and density for exponential; give one");
  if (density) {
    fog.density = density->number(1e-9);
    fog.curve = squared && squared->flag() ? Fog::Curve::kExponentialSquared : Fog::Curve::kExponential;
    return fog;
  }
  if (squared) squared->fail("only fog with a density can be squared");
  fog.end = end->number();
  if (fog.end <= fog.start) source.fail("end must be more than start");
  return fog;
}

GradientSky readGradient(const Value& source) {
  source.allowKeys({"zenith", "horizon", "ground", "spread", "cube"});
  GradientSky sky;
  if (const auto value = source.find("zenith")) sky.zenith = value->color();
  if (const auto value = source.find("horizon")) sky.horizon = sky.ground = value->color();
  if (const auto value = source.find("ground")) sky.ground = value->color();
  if (const auto value = source.find("spread")) sky.spread = value->number(1, 90);
  return sky;
}

void readCube(const Value& source, const std::filesystem::path& scene, SceneEffects& effects) {
  source.allowKeys({"cube", "smooth"});
  if (const auto value = source.find("smooth")) effects.smoothSky = value->flag();
  const Value cube = source.required("cube");
  const std::initializer_list<std::string_view> faces = {"right", "left", "top", "bottom", "front", "back"};
  cube.allowKeys(faces);
  for (const std::string_view face : faces) effects.skyFaces.push_back(cube.required(std::string(face)).file(scene));
}

}  // namespace

ObjectEffects readObjectEffects(const Value& object, Color color) {
  ObjectEffects effects;
  if (const auto value = object.find("castShadows")) effects.castShadows = value->flag();
  if (const auto value = object.find("blobShadow")) effects.blobShadow = value->flag();
  const auto emissive = object.find("emissive");
  effects.emissive = emissive && (emissive->isObject() || emissive->flag());
  if (effects.emissive) effects.glowColor = color;
  if (emissive && emissive->isObject()) {
    emissive->allowKeys({"color", "intensity"});
    if (const auto value = emissive->find("color")) effects.glowColor = value->color();
    if (const auto value = emissive->find("intensity")) effects.glowIntensity = value->number(0, 4);
  }
  return effects;
}

SceneEffects readEffects(const Value& root, const std::filesystem::path& scene, Color background) {
  SceneEffects effects;
  if (const auto planes = root.find("shadowPlanes")) {
    for (const Value& value : planes->list(ShadowPlane::kMaxPerFrame)) effects.shadowPlanes.push_back(readPlane(value));
  }
  if (const auto value = root.find("blobShadows")) effects.blobShadows = readBlobs(*value);
  if (const auto value = root.find("sky"); value && value->find("cube")) {
    readCube(*value, scene, effects);
  } else if (value) {
    effects.gradientSky = readGradient(*value);
  }
  if (const auto value = root.find("fog"))
    effects.fog = readFog(*value, effects.gradientSky ? effects.gradientSky->horizon : background);
  if (const auto value = root.find("smoothEdges")) effects.smoothEdges = value->flag();
  return effects;
}

std::vector<SkyFace> packSkyFaces(const SceneEffects& effects) {
  std::vector<SkyFace> faces;
  for (const std::filesystem::path& file : effects.skyFaces) {
    const Image image = loadImage(file);
    if (image.width != image.height) throw FileError(file, "a face of a cube sky must be square");
    TextureOptions options;
    options.format = TexelFormat::kRgb565;
    const PackedTexture packed = packTexture(image, std::nullopt, options);
    SkyFace& face = faces.emplace_back(SkyFace{packed.width, std::vector<uint16_t>(packed.texels.size() / 2)});
    std::memcpy(face.texels.data(), packed.texels.data(), packed.texels.size());
  }
  return faces;
}

void drawEffects(Renderer& renderer, const SceneEffects& effects, const std::vector<Texture>& faces) {
  for (const ShadowPlane& plane : effects.shadowPlanes) renderer.draw(plane);
  if (effects.blobShadows) renderer.draw(*effects.blobShadows);
  if (effects.fog) renderer.draw(*effects.fog);
  if (effects.gradientSky) renderer.draw(*effects.gradientSky);
  if (!faces.empty())
    renderer.draw(CubeSky{{&faces[0], &faces[1], &faces[2], &faces[3], &faces[4], &faces[5]}, effects.smoothSky});
  if (effects.smoothEdges) renderer.draw(EdgeSmoothing{});
}

}  // namespace midge::host
