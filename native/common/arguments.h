// Checked access to what JavaScript passes in.
#pragma once

#include <napi.h>

#include <string>

#include "scan.h"

namespace rayrover {

template <typename T>
struct Span {
  T* data;
  size_t size;
};

// The memory of a typed array of exactly the element type T, in whole records of `stride`.
template <typename T>
Span<T> ArrayArgument(const Napi::Value& value, napi_typedarray_type expected, size_t stride,
                      const char* name) {
  napi_typedarray_type type;
  size_t size;
  void* data;
  const napi_status status =
      napi_get_typedarray_info(value.Env(), value, &type, &size, &data, nullptr, nullptr);
  if (status != napi_ok || type != expected) {
    throw Napi::TypeError::New(value.Env(), std::string(name) + " is the wrong kind of array.");
  }
  if (size % stride != 0) {
    throw Napi::RangeError::New(
        value.Env(), std::string(name) + " must come in groups of " + std::to_string(stride) + ".");
  }
  return {static_cast<T*>(data), size};
}

inline double NumberArgument(const Napi::Value& value) {
  return value.As<Napi::Number>().DoubleValue();
}

inline size_t CountArgument(const Napi::Value& value, size_t least, size_t most, const char* name) {
  const double count = NumberArgument(value);
  if (!(count >= least && count <= most && count == std::floor(count))) {
    throw Napi::RangeError::New(value.Env(), std::string(name) + " needs a whole number from " +
                                                 std::to_string(least) + " to " +
                                                 std::to_string(most) + ".");
  }
  return count;
}

inline size_t OptionalCount(const Napi::Value& value, size_t absent, size_t most,
                            const char* name) {
  return value.IsUndefined() ? absent : CountArgument(value, 0, most, name);
}

// A number for each of `count` things: from a Uint32Array, or one for all.
class Ids {
 public:
  Ids(const Napi::Value& value, size_t count, uint32_t absent, const char* name) : all_(absent) {
    if (value.IsNumber()) {
      all_ = value.As<Napi::Number>().Uint32Value();
    } else if (!value.IsUndefined()) {
      const auto array = ArrayArgument<uint32_t>(value, napi_uint32_array, 1, name);
      if (array.size < count)
        throw Napi::RangeError::New(value.Env(), std::string(name) + " is too short.");
      each_ = array.data;
    }
  }

  uint32_t operator[](size_t at) const { return each_ ? each_[at] : all_; }

 private:
  const uint32_t* each_ = nullptr;
  uint32_t all_;
};

inline Napi::Array ListArgument(const Napi::Value& value, const char* name) {
  if (!value.IsArray())
    throw Napi::TypeError::New(value.Env(), std::string(name) + " is not a list.");
  return value.As<Napi::Array>();
}

// From walls, their height, and a list of objects with `vertices` and `triangles`.
inline Geometry GeometryArguments(const Napi::CallbackInfo& info) {
  const auto walls = ArrayArgument<double>(info[0], napi_float64_array, 4, "walls");
  Geometry geometry(walls.data, walls.size, NumberArgument(info[1]));
  const Napi::Array meshes = ListArgument(info[2], "meshes");
  for (uint32_t i = 0; i < meshes.Length(); i++) {
    const Napi::HandleScope scope(info.Env());
    // Getters may run any code, so both come before any pointer is taken.
    const Napi::Object mesh = meshes.Get(i).ToObject();
    const Napi::Value vertices = mesh.Get("vertices"), triangles = mesh.Get("triangles");
    const auto corners = ArrayArgument<uint32_t>(triangles, napi_uint32_array, 3, "triangles");
    const auto add = [&](auto points) {
      geometry.AddMesh(points.data, points.size, corners.data, corners.size);
    };
    if (vertices.IsTypedArray() &&
        vertices.As<Napi::TypedArray>().TypedArrayType() == napi_float32_array) {
      add(ArrayArgument<float>(vertices, napi_float32_array, 3, "vertices"));
    } else {
      add(ArrayArgument<double>(vertices, napi_float64_array, 3, "vertices"));
    }
  }
  return geometry;
}

// Ranges, normals, object ids and face ids. All but the first may be undefined.
using OutputArrays = std::array<Napi::Value, 4>;

template <typename T>
T* OutputArgument(const Napi::Value& value, napi_typedarray_type type, size_t needed,
                  const char* name) {
  const Span<T> array = ArrayArgument<T>(value, type, 1, name);
  if (array.size < needed) {
    throw Napi::RangeError::New(value.Env(), std::string(name) + " is too short for these scans.");
  }
  return array.data;
}

inline Outputs OutputArguments(const OutputArrays& arrays, size_t rays) {
  const auto& [ranges, normals, objects, faces] = arrays;
  Outputs out = {};
  out.ranges = OutputArgument<float>(ranges, napi_float32_array, rays, "ranges");
  if (!normals.IsUndefined())
    out.normals = OutputArgument<float>(normals, napi_float32_array, 3 * rays, "normals");
  if (!objects.IsUndefined())
    out.object_ids = OutputArgument<uint32_t>(objects, napi_uint32_array, rays, "objectIds");
  if (!faces.IsUndefined())
    out.face_ids = OutputArgument<uint32_t>(faces, napi_uint32_array, rays, "faceIds");
  return out;
}

}  // namespace rayrover
