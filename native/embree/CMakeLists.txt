# Set-up passes EMBREE_PREFIX. Embree's own package file is no help here: it holds absolute paths,
# which are wrong for a package that was unpacked rather than installed.
if(EMBREE_PREFIX)
  set(prefixes "${EMBREE_PREFIX}")
elseif(NOT "$ENV{RAYROVER_EMBREE}" STREQUAL "")
  set(prefixes "$ENV{RAYROVER_EMBREE}")
else()
  set(prefixes /usr/local /usr /opt/homebrew)
endif()
foreach(prefix IN LISTS prefixes)
  foreach(major 4 3)
    if(NOT EMBREE_MAJOR AND EXISTS "${prefix}/include/embree${major}/rtcore.h")
      set(EMBREE_PREFIX "${prefix}")
      set(EMBREE_MAJOR ${major})
    endif()
  endforeach()
endforeach()
if(NOT EMBREE_MAJOR)
  message(FATAL_ERROR "There is no Embree 3 or 4 under ${prefixes}. Install it (on Debian or "
    "Ubuntu: sudo apt install libembree-dev), or set RAYROVER_EMBREE to its folder.")
endif()
find_library(EMBREE_LIBRARY embree${EMBREE_MAJOR}
  PATHS "${EMBREE_PREFIX}" PATH_SUFFIXES lib/${CMAKE_LIBRARY_ARCHITECTURE} lib64 lib NO_DEFAULT_PATH)
if(NOT EMBREE_LIBRARY)
  message(FATAL_ERROR "There is no libembree${EMBREE_MAJOR} under ${EMBREE_PREFIX}.")
endif()

# cmake-js sets the variable that CXXFLAGS would go to, so they are added here.
separate_arguments(OWN_FLAGS UNIX_COMMAND "$ENV{CXXFLAGS}")
add_compile_options(-O3 -ffp-contract=off ${OWN_FLAGS})
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
include_directories(..)

add_library(embree SHARED addon.cc embree_scene.cc tiling.cc tracer.cc triangle_scene.cc
  ../common/bvh.cc ../common/tree_cache.cc)
set_target_properties(embree PROPERTIES PREFIX "" SUFFIX ".node")
target_compile_definitions(embree PRIVATE EMBREE_MAJOR=${EMBREE_MAJOR}
  NAPI_VERSION=8 NAPI_CPP_EXCEPTIONS NODE_ADDON_API_CPP_EXCEPTIONS_ALL)
target_include_directories(embree PRIVATE ${CMAKE_JS_INC} "${EMBREE_PREFIX}/include"
  "${PROJECT_SOURCE_DIR}/node_modules/node-addon-api" "${PROJECT_SOURCE_DIR}/../node-addon-api")

# One build of tile.cc for each set of instructions. The addon chooses among them as it runs.
function(add_tiles name)
  add_library(tiles${name} OBJECT tile.cc)
  target_compile_definitions(tiles${name} PRIVATE RAYROVER_DRAW_TILE=DrawTile${name})
  target_compile_options(tiles${name} PRIVATE ${ARGN})
  target_sources(embree PRIVATE $<TARGET_OBJECTS:tiles${name}>)
endfunction()
add_tiles(Portable)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  add_tiles(Avx2 -mavx2 -mfma -mbmi)
  add_tiles(Avx512 -mavx2 -mfma -mbmi -mavx512vl -mavx512dq -mavx512bw)
endif()

find_package(Threads REQUIRED)
target_link_libraries(embree PRIVATE "${EMBREE_LIBRARY}" Threads::Threads)
if(NOT APPLE)
  # The older kind of search path also serves Embree's own libraries, such as an unpacked TBB.
  target_link_options(embree PRIVATE "LINKER:--disable-new-dtags")
endif()
