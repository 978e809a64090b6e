cmake_minimum_required(VERSION 3.16)

# Under cmake-js this builds the embree caster. All the rest is for colcon.
if(CMAKE_JS_VERSION)
  project(rayrover CXX)
  add_subdirectory(native/embree)
  return()
endif()

project(rayrover NONE)

include(ament/find-node.cmake)
find_package(ament_cmake REQUIRED)

# colcon finds no package inside another, so rayrover_msgs is built here, into the same prefix.
include(ExternalProject)
set(msgs_build "${PROJECT_BINARY_DIR}/rayrover_msgs")
set(msgs_settings -DBUILD_TESTING:BOOL=OFF)
foreach(name CMAKE_BUILD_TYPE CMAKE_C_COMPILER CMAKE_CXX_COMPILER CMAKE_INSTALL_PREFIX
    CMAKE_PREFIX_PATH CMAKE_PROJECT_INCLUDE CMAKE_TOOLCHAIN_FILE PYTHON_EXECUTABLE Python3_EXECUTABLE)
  if(${name})
    list(APPEND msgs_settings "-D${name}:STRING=${${name}}")
  endif()
endforeach()
ExternalProject_Add(rayrover_msgs
  SOURCE_DIR "${PROJECT_SOURCE_DIR}/msgs/rayrover_msgs"
  BINARY_DIR "${msgs_build}"
  CMAKE_ARGS -Wno-dev --no-warn-unused-cli
  CMAKE_CACHE_ARGS ${msgs_settings}
  BUILD_ALWAYS ON
  INSTALL_COMMAND "")
ament_environment_hooks(ament/rayrover_msgs.dsv)

# What is compiled for Node holds its own path, so it is built where it will run.
configure_file(ament/install.cmake.in install-rayrover.cmake @ONLY)
install(SCRIPT "${PROJECT_BINARY_DIR}/install-rayrover.cmake")

ament_package()
