#include <cmath>

#include "measures.h"

namespace midge::host {
namespace {

using testing::HasSubstr;
using Step = ImportFixture;

/// An assembly with two uses of an orange peg, 2 cm across and 3 cm long. The second lies along X, 10 cm away.
const std::string kPegs = R"(ISO-10303-21;
HEADER;
FILE_DESCRIPTION((''),'2;1');
FILE_NAME('','',(''),(''),'','','');
FILE_SCHEMA(('AUTOMOTIVE_DESIGN'));
ENDSEC;
DATA;
#1=APPLICATION_CONTEXT('');
#2=PRODUCT_CONTEXT('',#1,'mechanical');
#3=PRODUCT_DEFINITION_CONTEXT('part definition',#1,'design');
#4=(LENGTH_UNIT()NAMED_UNIT(*)SI_UNIT(.CENTI.,.METRE.));
#5=(NAMED_UNIT(*)PLANE_ANGLE_UNIT()SI_UNIT($,.RADIAN.));
#6=(GEOMETRIC_REPRESENTATION_CONTEXT(3)GLOBAL_UNIT_ASSIGNED_CONTEXT((#4,#5))REPRESENTATION_CONTEXT('',''));
#10=CARTESIAN_POINT('',(0.,0.,0.));#11=CARTESIAN_POINT('',(0.,0.,3.));#12=CARTESIAN_POINT('',(10.,0.,0.));
#13=CARTESIAN_POINT('',(1.,0.,0.));#14=CARTESIAN_POINT('',(1.,0.,3.));
#15=DIRECTION('',(0.,0.,1.));#16=DIRECTION('',(1.,0.,0.));
#17=AXIS2_PLACEMENT_3D('',#10,#15,#16);#18=AXIS2_PLACEMENT_3D('',#11,#15,#16);#19=AXIS2_PLACEMENT_3D('',#12,#16,#15);
#20=VERTEX_POINT('',#13);#21=CIRCLE('',#17,1.);#22=EDGE_CURVE('',#20,#20,#21,.T.);
#23=VERTEX_POINT('',#14);#24=CIRCLE('',#18,1.);#25=EDGE_CURVE('',#23,#23,#24,.T.);
#26=ORIENTED_EDGE('',*,*,#22,.T.);#27=EDGE_LOOP('',(#26));#28=ORIENTED_EDGE('',*,*,#25,.T.);#29=EDGE_LOOP('',(#28));
#30=FACE_BOUND('',#27,.F.);#31=PLANE('',#17);#32=ADVANCED_FACE('',(#30),#31,.F.);
#33=FACE_BOUND('',#29,.T.);#34=PLANE('',#18);#35=ADVANCED_FACE('',(#33),#34,.T.);
#36=FACE_BOUND('',#27,.T.);#37=FACE_BOUND('',#29,.F.);#38=CYLINDRICAL_SURFACE('',#17,1.);
#39=ADVANCED_FACE('',(#36,#37),#38,.T.);
#40=CLOSED_SHELL('',(#32,#35,#39));#41=MANIFOLD_SOLID_BREP('',#40);
#42=ADVANCED_BREP_SHAPE_REPRESENTATION('',(#17,#41),#6);
#43=PRODUCT('peg','peg','',(#2));#44=PRODUCT_DEFINITION_FORMATION('','',#43);#45=PRODUCT_DEFINITION('','',#44,#3);
#46=PRODUCT_DEFINITION_SHAPE('','',#45);#47=SHAPE_DEFINITION_REPRESENTATION(#46,#42);
#50=SHAPE_REPRESENTATION('',(#17,#19),#6);
#51=PRODUCT('pair','pair','',(#2));#52=PRODUCT_DEFINITION_FORMATION('','',#51);#53=PRODUCT_DEFINITION('','',#52,#3);
#54=PRODUCT_DEFINITION_SHAPE('','',#53);#55=SHAPE_DEFINITION_REPRESENTATION(#54,#50);
#60=NEXT_ASSEMBLY_USAGE_OCCURRENCE('1','','',#53,#45,$);#61=PRODUCT_DEFINITION_SHAPE('','',#60);
#62=ITEM_DEFINED_TRANSFORMATION('','',#17,#17);#64=CONTEXT_DEPENDENT_SHAPE_REPRESENTATION(#63,#61);
#63=(REPRESENTATION_RELATIONSHIP('','',#42,#50)REPRESENTATION_RELATIONSHIP_WITH_TRANSFORMATION(#62)
SHAPE_REPRESENTATION_RELATIONSHIP());
#70=NEXT_ASSEMBLY_USAGE_OCCURRENCE('2','','',#53,#45,$);#71=PRODUCT_DEFINITION_SHAPE('','',#70);
#72=ITEM_DEFINED_TRANSFORMATION('','',#17,#19);#74=CONTEXT_DEPENDENT_SHAPE_REPRESENTATION(#73,#71);
#73=(REPRESENTATION_RELATIONSHIP('','',#42,#50)REPRESENTATION_RELATIONSHIP_WITH_TRANSFORMATION(#72)
SHAPE_REPRESENTATION_RELATIONSHIP());
#80=COLOUR_RGB('',1.,0.4,0.);#81=FILL_AREA_STYLE_COLOUR('',#80);#82=FILL_AREA_STYLE('',(#81));
#83=SURFACE_STYLE_FILL_AREA(#82);#84=SURFACE_SIDE_STYLE('',(#83));#85=SURFACE_STYLE_USAGE(.BOTH.,#84);
#86=PRESENTATION_STYLE_ASSIGNMENT((#85));#87=STYLED_ITEM('',(#86),#41);
#88=MECHANICAL_DESIGN_GEOMETRIC_PRESENTATION_REPRESENTATION('',(#87),#6);
ENDSEC;
END-ISO-10303-21;
)";

#if MIDGE_STEP

TEST_F(Step, AnAssemblyKeepsItsUnitColourAndSharedParts) {
  const Model model = read("a.STP", "\xEF\xBB\xBF" + replaced(kPegs, "'peg','peg'", "'p\xC3\xA9g','p\xC3\xA9g'"));
  const Measures measures = measure(model);
  EXPECT_EQ(model.declaredUnit, "centimetre");
  ASSERT_EQ(model.shapes.size(), 1U);
  EXPECT_EQ(model.shapes[0].name, "p\xC3\xA9g");
  EXPECT_EQ(materialOf(model, firstSurface(model)).color, Color::rgb(255, 102, 0));
  EXPECT_THAT(measures.high, IsNear(0.13F, 0.01F, 0.03F));
  EXPECT_NEAR(measures.volume * 1e6, 6 * M_PI, 0.4);
  EXPECT_EQ(measures.inwardNormals, 0U);
  EXPECT_THAT(model.warnings, testing::IsEmpty());
}

TEST_F(Step, ATransparentPartBlends) {
  const Model model =
      read("a.step", replaced(kPegs, "#84=SURFACE_SIDE_STYLE('',(#83));",
                              "#84=SURFACE_SIDE_STYLE('',(#83,#91));#90=SURFACE_STYLE_TRANSPARENT(0.8);"
                              "#91=SURFACE_STYLE_RENDERING_WITH_PROPERTIES(.NORMAL_SHADING.,#80,(#90));"));
  const Material& material = materialOf(model, firstSurface(model));
  EXPECT_TRUE(material.blends());
  EXPECT_EQ(material.finish.opacity, 51);
  EXPECT_THAT(model.warnings, testing::IsEmpty());
}

TEST_F(Step, EdgesStayWithinTheToleranceOfTheSurface) {
  for (const float tolerance : {1e-4F, 1e-5F, 1e-6F}) {
    const Surface peg = firstSurface(importModel(write("a.step", kPegs), {tolerance}));
    float worst = 0;
    for (const auto& t : peg.triangles) {
      if (std::abs(peg.normals[t[0]].z) > 0.5F) continue;
      for (size_t i = 0; i < 3; ++i) {
        const Vector3 middle = (peg.positions[t[i]] + peg.positions[t[(i + 1) % 3]]) * 0.5F;
        worst = std::max(worst, 0.01F - std::hypot(middle.x, middle.y));
      }
    }
    EXPECT_THAT(worst, testing::AllOf(testing::Le(tolerance), testing::Gt(tolerance / 10)));
  }
  EXPECT_THROW(importModel(folder / "a.step", {1e-12F}), FileError);
}

TEST_F(Step, RefusesBadInputByItsCause) {
  expectEveryPrefixRefused("a.step", kPegs, 2);
  EXPECT_THAT(refusal("a.step", replaced(kPegs, "(#32,#35,#39)", "(#32,#35,#99)")), HasSubstr("damaged"));
  EXPECT_THAT(refusal("a.step", replaced(kPegs, "#31=PLANE(", "#31=PLANE((")), HasSubstr("damaged"));
  EXPECT_THAT(refusal("a.step", replaced(kPegs, "#53,#45,$", "#53,#53,$")), HasSubstr("itself"));
}

#else

TEST_F(Step, WithoutOpenCascadeTheMessageSaysHowToGetIt) {
  EXPECT_THAT(refusal("a.step", kPegs), HasSubstr("-DMIDGE_STEP=ON"));
}

#endif

}  // namespace
}  // namespace midge::host
