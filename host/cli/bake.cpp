#include <iomanip>
#include <iostream>

#include "bake/bake_scene.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "cli/report.h"
#include "pack/unpack.h"

namespace midge::host {
namespace {

void printBakeReport(const std::filesystem::path& scene, const BakedScene& baked) {
  const BakeReport& report = baked.report;
  const double millions = static_cast<double>(report.rays) / 1e6;
  std::cout << std::setprecision(3) << scene.string() << ": " << summarize(headerOf(baked.lightWords)).lightBytes
            << " bytes of light";
  reportLine("lightmaps") << report.mappedObjects << " objects, " << report.texels << " texels, "
                          << report.texelsPerUnit << " to a unit";
  reportLine("by vertex") << report.vertexLitObjects << " objects, " << report.vertices << " vertices";
  if (report.indoorReach)
    reportLine("indoors") << "no sky is in sight, so only what is within " << *report.indoorReach
                          << " hides the ambient light";
  reportLine("rays") << millions << " million in " << report.tracingSeconds << " s, "
                     << millions / report.tracingSeconds << " million a second; threads: " << report.threads << "\n";
}

}  // namespace

void bake(const BakeRequest& request) {
  Progress progress;
  progress.setStage("unwrapping");
  BakeOptions options = request.options;
  options.onProgress = [&](float share) {
    progress.setStage("tracing, " + std::to_string(static_cast<int>(100 * share)) + "%");
  };
  const BakedScene baked = bakeScene(request.scene, request.folder, options);
  const std::filesystem::path scene = request.folder / BakedScene::kSceneName;
  const std::string light(reinterpret_cast<const char*>(baked.lightWords.data()), 4 * baked.lightWords.size());
  writeFiles({{request.folder / BakedScene::kLightName, light}, {scene, baked.sceneText}}, [&] {
    progress.finish();
    printWarnings(request.scene, baked.warnings);
    printBakeReport(scene, baked);
  });
}

}  // namespace midge::host
