#include "import/step_module/step_module.h"

#include <Interface_Check.hxx>
#include <Interface_CheckIterator.hxx>
#include <Message.hxx>
#include <STEPCAFControl_ExternFile.hxx>
#include <STEPCAFControl_Reader.hxx>
#include <StepBasic_ProductDefinition.hxx>
#include <StepData_StepModel.hxx>
#include <StepRepr_NextAssemblyUsageOccurrence.hxx>
#include <TDataStd_Name.hxx>
#include <TDocStd_Document.hxx>
#include <XCAFDoc_DocumentTool.hxx>
#include <XCAFDoc_ShapeTool.hxx>
#include <XCAFPrs_DocumentExplorer.hxx>
#include <XSControl_TransferReader.hxx>
#include <XSControl_WorkSession.hxx>
#include <sstream>
#include <tuple>

#include "cad/tessellation.h"
#include "import/colors.h"
#include "import/hierarchy_check.h"

namespace midge::host {
namespace {

/// OpenCASCADE's own tolerances assume millimetres.
constexpr double kMetresPerUnit = 0.001;

using cad::vectorOf;

Transform transformOf(const gp_Trsf& placement) {
  const gp_Mat linear = placement.VectorialPart();
  return {{vectorOf(linear.Column(1)), vectorOf(linear.Column(2)), vectorOf(linear.Column(3))},
          vectorOf(placement.TranslationPart() * kMetresPerUnit)};
}

Color colorOf(const XCAFPrs_Style& style) {
  if (!style.IsSetColorSurf()) return Color::white();
  double r = 0;
  double g = 0;
  double b = 0;
  style.GetColorSurf().Values(r, g, b, Quantity_TOC_sRGB);
  return colorFromFractions(vectorOf({r, g, b}));
}

uint8_t opacityOf(const XCAFPrs_Style& style) {
  return style.IsSetColorSurf() ? std::lround(255 * std::clamp(style.GetColorSurfRGBA().Alpha(), 0.0F, 1.0F)) : 255;
}

using ColoredKey = std::tuple<int, uint8_t, uint8_t, uint8_t, uint8_t>;

ColoredKey keyOf(int thing, const XCAFPrs_Style& style) {
  const Color color = colorOf(style);
  return {thing, color.r, color.g, color.b, opacityOf(style)};
}

std::string nameOf(const TDF_Label& label) {
  Handle(TDataStd_Name) name;
  return label.FindAttribute(TDataStd_Name::GetID(), name) ? TCollection_AsciiString(name->Get()).ToCString() : "";
}

class StepReader {
 public:
  StepReader(const std::filesystem::path& path, Model& model) : path_(path), model_(model) {}

  void read(std::string_view text, double tolerance) {
    Message::DefaultMessenger()->ChangePrinters().Clear();  // They write to standard output.
    parse(text);
    checkAssemblies();
    Handle(TDocStd_Document) document = new TDocStd_Document("BinXCAF");
    XCAFDoc_DocumentTool::SetLengthUnit(document, kMetresPerUnit);
    if (!reader_.Transfer(document)) throw FileError(path_, "holds no shapes that OpenCASCADE can read");
    checkTransfer();

    std::vector<XCAFPrs_DocumentNode> leaves;
    for (XCAFPrs_DocumentExplorer walk(document, XCAFPrs_DocumentExplorerFlags_OnlyLeafNodes); walk.More();
         walk.Next()) {
      leaves.push_back(walk.Current());
    }
    chooseDeflection(leaves, tolerance);
    for (const XCAFPrs_DocumentNode& leaf : leaves) place(leaf);
  }

 private:
  void parse(std::string_view text) {
    std::istringstream stream{std::string(text)};
    STEPControl_Reader& reader = reader_.ChangeReader();
    if (reader.ReadStream(path_.c_str(), stream) != IFSelect_RetDone) throw FileError(path_, "is not valid STEP");
    // Syntax errors and references to entities that are not there.
    const Handle(Interface_Check) syntax = reader.Model()->GlobalCheck();
    if (syntax->HasFailed()) throw FileError(path_, std::string("is damaged: ") + syntax->CFail(1));

    TColStd_SequenceOfAsciiString lengths;
    TColStd_SequenceOfAsciiString angles;
    TColStd_SequenceOfAsciiString solidAngles;
    reader.FileUnits(lengths, angles, solidAngles);
    TCollection_AsciiString unit = lengths.IsEmpty() ? "millimetre" : lengths.First();
    unit.LowerCase();
    model_.declaredUnit = unit.ToCString();
  }

  void checkAssemblies() {
    const Handle(Interface_InterfaceModel) entities = reader_.Reader().Model();
    HierarchyCheck<const void*> check(path_);
    for (int i = 1; i <= entities->NbEntities(); ++i) {
      const auto use = Handle(StepRepr_NextAssemblyUsageOccurrence)::DownCast(entities->Value(i));
      if (use && use->RelatingProductDefinition() && use->RelatedProductDefinition()) {
        check.add(use->RelatingProductDefinition().get(), use->RelatedProductDefinition().get());
      }
    }
    check.run();
  }

  void checkTransfer() {
    for (const Handle(STEPCAFControl_ExternFile) & file : reader_.ExternFiles()) {
      if (file->GetLoadStatus() != IFSelect_RetDone) {
        throw FileError(path_, std::string("cannot read its part ") + file->GetName()->ToCString());
      }
    }
    const Interface_CheckIterator checks = reader_.Reader().WS()->TransferReader()->LastCheckList();
    for (checks.Start(); checks.More(); checks.Next()) {
      if (checks.Value()->HasFailed()) {
        model_.warnings.push_back(std::string("OpenCASCADE could not rebuild some of the geometry: ") +
                                  checks.Value()->CFail(1));
        return;
      }
    }
  }

  void chooseDeflection(const std::vector<XCAFPrs_DocumentNode>& leaves, double tolerance) {
    NCollection_DataMap<TDF_Label, Bnd_Box, TDF_LabelMapHasher> boxes;
    Bnd_Box whole;
    for (const XCAFPrs_DocumentNode& leaf : leaves) {
      if (!boxes.IsBound(leaf.RefLabel)) {
        boxes.Bind(leaf.RefLabel, cad::boxOfFaces(XCAFDoc_ShapeTool::GetShape(leaf.RefLabel)));
      }
      whole.Add(boxes.Find(leaf.RefLabel).Transformed(leaf.Location.Transformation()));
    }
    deflection_ = blamingFile(path_, [&] { return cad::deflectionFor(whole, tolerance / kMetresPerUnit); });
  }

  void place(const XCAFPrs_DocumentNode& leaf) {
    // A part is built again for each colour that its uses give it.
    const auto [entry, isNew] = shapes_.try_emplace(keyOf(leaf.RefLabel.Tag(), leaf.Style), model_.shapes.size());
    if (isNew) model_.shapes.push_back(shapeOf(leaf));
    model_.occurrences.push_back({nameOf(leaf.RefLabel), entry->second, transformOf(leaf.Location.Transformation())});
  }

  Shape shapeOf(const XCAFPrs_DocumentNode& leaf) {
    Shape shape{nameOf(leaf.RefLabel), {}};
    const TopoDS_Shape part = XCAFDoc_ShapeTool::GetShape(leaf.RefLabel);
    warnOfOmissions(part, shape.name, cad::tessellate(part, deflection_));
    const bool twoSided = cad::hasSheets(part);
    std::map<uint32_t, Surface> surfaces;
    for (RWMesh_FaceIterator face(leaf.RefLabel, TopLoc_Location(), true, leaf.Style); face.More(); face.Next()) {
      Surface& surface = surfaces[materialOf(face.FaceStyle(), twoSided)];
      cad::appendFace(face, kMetresPerUnit, surface.positions, surface.normals, surface.triangles);
    }
    for (auto& [material, surface] : surfaces) {
      surface.material = material;
      shape.surfaces.push_back(std::move(surface));
    }
    return shape;
  }

  void warnOfOmissions(const TopoDS_Shape& part, const std::string& name, size_t lost) {
    if (lost > 0) {
      model_.warnings.push_back(std::to_string(lost) + " faces of " + name + " could not be tessellated");
    }
    if (TopExp_Explorer(part, TopAbs_EDGE, TopAbs_FACE).More()) model_.warnings.emplace_back("curves were left out");
  }

  uint32_t materialOf(const XCAFPrs_Style& style, bool twoSided) {
    Material material;
    material.color = colorOf(style);
    material.twoSided = twoSided;
    material.finish.opacity = opacityOf(style);
    if (material.finish.opacity != 255) material.finish.blend = Blend::kAlpha;
    const auto [entry, isNew] = materials_.try_emplace(keyOf(twoSided ? 1 : 0, style), model_.materials.size());
    if (isNew) model_.materials.push_back(material);
    return entry->second;
  }

  const std::filesystem::path& path_;
  Model& model_;
  STEPCAFControl_Reader reader_;
  std::map<ColoredKey, uint32_t> shapes_;
  std::map<ColoredKey, uint32_t> materials_;
  double deflection_ = 0;
};

}  // namespace
}  // namespace midge::host

void midgeReadStep(const std::filesystem::path& path, std::string_view text, double tolerance,
                   midge::host::Model& model) {
  try {
    midge::host::StepReader(path, model).read(text, tolerance);
  } catch (const Standard_Failure& failure) {
    throw midge::host::FileError(path, std::string("OpenCASCADE failed: ") + failure.GetMessageString());
  }
}
