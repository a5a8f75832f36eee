idf_component_register(SRCS main.cpp ../../game.cpp ../../hud.cpp ../../rules.cpp ../../scenery.cpp INCLUDE_DIRS ../..)
