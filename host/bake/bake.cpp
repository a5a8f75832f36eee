#include "bake/bake.h"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cmath>
#include <deque>
#include <future>
#include <map>
#include <thread>

#include "bake/compact.h"
#include "import/file_error.h"
#include "pack/baked_packer.h"
#include "pack/geometry.h"

namespace midge::host {
namespace {

/// By default no scene is more texels across than this, as a small screen would not show them.
constexpr float kMostTexelsAcross = 256;
constexpr float kDarkLight = 0.02F;

/// Objects with one mesh, and near enough one scale to share its charts.
struct Family {
  const Mesh* mesh;
  Vector3 scale;
  std::vector<uint32_t> members;
};

Vector3 scaleOf(const BakeObject& object) {
  const Matrix3& m = object.transform.linear;
  return {length(m.x), length(m.y), length(m.z)};
}

std::vector<Family> familiesOf(const std::vector<BakeObject>& objects) {
  std::vector<Family> families;
  std::map<std::tuple<const Mesh*, long, long, long>, size_t> known;
  for (uint32_t i = 0; i < objects.size(); ++i) {
    if (!objects[i].takesLight) continue;
    const Vector3 scale = scaleOf(objects[i]);
    const auto octave = [](float value) { return std::lround(std::log2(value)); };
    const auto [entry, isNew] =
        known.try_emplace({objects[i].mesh, octave(scale.x), octave(scale.y), octave(scale.z)}, families.size());
    if (isNew) families.push_back({objects[i].mesh, {}, {}});
    Family& family = families[entry->second];
    family.scale = upper(family.scale, scale);
    family.members.push_back(i);
  }
  return families;
}

float chooseDensity(const std::vector<BakeObject>& objects, const std::vector<Family>& families,
                    const BakeOptions& options) {
  if (options.texelsPerUnit) return *options.texelsPerUnit;
  double area = 0;
  GrowingBox box;
  for (const Family& family : families) {
    area += faceSizes(*family.mesh, family.scale).total * static_cast<double>(family.members.size());
    const Bounds own = family.mesh->bounds();
    for (const uint32_t member : family.members) {
      box.add(objects[member].transform * own.low);
      box.add(objects[member].transform * own.high);
    }
  }
  return std::min(static_cast<float>(std::sqrt(BakeOptions::kDefaultTexels / area)),
                  kMostTexelsAcross / box.longestSide());
}

void checkValueCount(double count) {
  if (count <= kMaxBakedValues) return;
  throw BadInput("its light would take more than the limit of " + std::to_string(kMaxBakedValues) +
                 " texels and vertices");
}

/// One object's share of the tracing.
struct Job {
  const Receiver* receiver;
  uint32_t object;
  size_t firstProbe;
};

/// Every probe has its own seed and its own result, so the order of the work changes nothing.
std::vector<Gathered> trace(const LightGatherer& gatherer, const std::vector<BakeObject>& objects,
                            const std::vector<Job>& jobs, size_t probeCount, const BakeOptions& options,
                            BakeReport& report) {
  constexpr size_t kBatch = 256;
  std::vector<Gathered> probes(probeCount);
  std::atomic<size_t> next = 0;
  const auto work = [&](bool reports) {
    uint64_t rays = 0;
    std::vector<SurfacePoint> points;
    for (size_t first = 0; (first = next.fetch_add(kBatch)) < probeCount;) {
      if (reports) options.onProgress(static_cast<float>(first) / static_cast<float>(probeCount));
      for (size_t i = first; i < std::min(first + kBatch, probeCount); ++i) {
        const Job& job =
            std::partition_point(jobs.begin(), jobs.end(), [i](const Job& j) { return j.firstProbe <= i; })[-1];
        const auto probe = static_cast<uint32_t>(i - job.firstProbe);
        points.clear();
        for (const Receiver::Site* site = job.receiver->begin(probe); site != job.receiver->end(probe); ++site) {
          points.push_back(job.receiver->pointAt(*site, objects[job.object].transform));
        }
        probes[i] = gatherer.gather(points, options.samples, static_cast<uint32_t>(i), rays);
      }
    }
    return rays;
  };
  const auto start = std::chrono::steady_clock::now();
  report.threads =
      options.threads > 0 ? options.threads : std::max(static_cast<int>(std::thread::hardware_concurrency()), 1);
  std::vector<std::future<uint64_t>> workers(report.threads);
  for (int i = 0; i < report.threads; ++i) workers[i] = std::async(std::launch::async, work, i == 0);
  for (std::future<uint64_t>& worker : workers) report.rays += worker.get();
  report.tracingSeconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  return probes;
}

float darkShareOf(const std::vector<Gathered>& probes) {
  size_t known = 0;
  size_t dark = 0;
  for (const Gathered& probe : probes) {
    known += probe.isKnown;
    dark += probe.isKnown && largest(probe.direct + probe.indirect) < kDarkLight;
  }
  return known != 0 ? static_cast<float>(dark) / static_cast<float>(known) : 1;
}

}  // namespace

Baked bake(const std::vector<BakeObject>& objects, const BakeLights& lights, const std::vector<Vector3>& eyes,
           const BakeOptions& options) {
  const std::vector<Family> families = familiesOf(objects);
  if (families.empty()) throw BadInput("it has nothing to bake: every object spins or is unlit");
  const Tracer tracer(objects);
  Baked baked;
  BakeReport& report = baked.report;
  report.texelsPerUnit = chooseDensity(objects, families, options);
  // Unwrapping is slow, so what is plainly too much is refused first.
  double texels = 0;
  for (const Family& family : families) {
    texels +=
        coveredTexels(*family.mesh, family.scale, report.texelsPerUnit) * static_cast<double>(family.members.size());
  }
  checkValueCount(texels);
  report.indoorReach = reachIfIndoors(tracer, eyes);

  std::deque<Receiver> receivers;
  std::vector<Job> jobs;
  std::vector<uint32_t> familyOf;
  size_t probeCount = 0;
  for (const Family& family : families) {
    const Receiver& receiver = receivers.emplace_back(*family.mesh, family.scale, report.texelsPerUnit);
    for (const uint32_t member : family.members) {
      jobs.push_back({&receiver, member, probeCount});
      familyOf.push_back(receivers.size() - 1);
      probeCount += receiver.probeCount();
    }
    checkValueCount(static_cast<double>(probeCount));
    baked.asset.meshes.emplace_back().words = wordsOf(receiver.mesh());
  }
  const LightGatherer gatherer(tracer, lights, report.indoorReach, options.bounce);
  const std::vector<Gathered> probes = trace(gatherer, objects, jobs, probeCount, options, report);
  report.darkShare = darkShareOf(probes);

  // A family has one kind of light, as its members may become placements of one prop.
  std::vector<ObjectLight> light;
  std::vector<bool> needsTexels(families.size());
  for (size_t i = 0; i < jobs.size(); ++i) {
    light.push_back(finishLight(*jobs[i].receiver, &probes[jobs[i].firstProbe]));
    if (!needsTexels[familyOf[i]])
      needsTexels[familyOf[i]] = light[i].width != 0 && !verticesServe(*jobs[i].receiver, light[i]);
  }
  for (size_t i = 0; i < jobs.size(); ++i) {
    if (light[i].width != 0 && !needsTexels[familyOf[i]]) light[i] = atVertices(*jobs[i].receiver, light[i]);
    ++(light[i].width != 0 ? report.mappedObjects : report.vertexLitObjects);
    (light[i].width != 0 ? report.texels : report.vertices) += light[i].values.size();
  }

  CompactLight compact = compactLight(light, familyOf);
  baked.asset.lightPalette = std::move(compact.palette);
  baked.asset.instances.resize(objects.size());
  baked.asset.lightmaps.resize(objects.size());
  for (size_t i = 0; i < jobs.size(); ++i) {
    baked.asset.instances[jobs[i].object].mesh = familyOf[i];
    baked.asset.lightmaps[jobs[i].object] = std::move(compact.lightmaps[i]);
  }
  return baked;
}

}  // namespace midge::host
