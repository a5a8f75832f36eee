cmake_minimum_required(VERSION 3.21)
include($ENV{IDF_PATH}/tools/cmake/project.cmake)
project(last_light)
