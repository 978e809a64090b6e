#pragma once

#include <cstdint>
#include <functional>
#include <string_view>

namespace rayrover {

// Tells bytes apart that differ by accident. It may change with the C++ library.
inline uint64_t Digest(const void* bytes, size_t size) {
  return std::hash<std::string_view>()({static_cast<const char*>(bytes), size});
}

}  // namespace rayrover
