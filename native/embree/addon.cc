#include "common/binding.h"
#include "tracer.h"

namespace rayrover {
namespace {

struct Embree {
  using Scene = TriangleScene;
  using Kernel = Tracer;
  static constexpr napi_type_tag kSceneTag = {0x2e7a90c4f1b8463d, 0x95d02b6c7ae31f48};

  static std::shared_ptr<Scene> MakeScene(Geometry geometry, const Napi::CallbackInfo& info) {
    return std::make_shared<Scene>(std::move(geometry), info[3].ToBoolean());
  }

  // scene, directions, origins, columns, rangeMax, method
  static std::unique_ptr<Kernel> MakeKernel(std::shared_ptr<const Scene> scene,
                                            const Napi::CallbackInfo& info) {
    const auto directions = ArrayArgument<double>(info[1], napi_float64_array, 3, "directions");
    const auto origins = ArrayArgument<double>(info[2], napi_float64_array, 3, "origins");
    const size_t rays = directions.size / 3, columns = CountArgument(info[3], 1, kMaxRays, "A row");
    if (rays == 0 || rays > kMaxRays || rays % columns != 0 ||
        (origins.size != 3 && origins.size != directions.size)) {
      throw Napi::RangeError::New(
          info.Env(), "A pattern needs whole rows, and one origin or one for each ray.");
    }
    const Pattern pattern = {directions.data, origins.data, origins.size > 3, rays / columns,
                             columns};
    return std::make_unique<Kernel>(
        std::move(scene), pattern, NumberArgument(info[4]),
        static_cast<Method>(CountArgument(info[5], 0, 4, "The method")));
  }
};

template <typename Array>
Napi::ArrayBuffer Copy(Napi::Env env, const Array& array) {
  auto copy = Napi::ArrayBuffer::New(env, array.size() * sizeof array[0]);
  std::copy_n(reinterpret_cast<const char*>(array.data()), copy.ByteLength(),
              static_cast<char*>(copy.Data()));
  return copy;
}

// A scene's hierarchy for the GPU, as NativeTree in src/raycast/addons.ts describes it.
Napi::Value CopyTree(const Napi::CallbackInfo& info) {
  const Napi::Env env = info.Env();
  const auto scene = SceneObject<Embree>::From(info[0]);
  const Bvh& bvh = scene->bvh();
  std::vector<Label> labels(bvh.triangles.size());
  for (size_t at = 0; at < labels.size(); at++) {
    if (bvh.triangles[at] != kNoHit) labels[at] = scene->LabelOf(bvh.triangles[at]);
  }
  const auto [x, y, z] = scene->mesh.centre;
  Napi::Object tree = Napi::Object::New(env);
  tree["nodes"] = Copy(env, bvh.nodes);
  tree["leaves"] = Copy(env, bvh.leaves);
  tree["labels"] = Copy(env, labels);
  tree["ball"] = Copy(env, std::array<double, 4>{x, y, z, scene->mesh.radius});
  return tree;
}

const char* Instructions() {
  if (FastestMethod() != Method::kPortable)
    return FastestMethod() == Method::kAvx512 ? "avx512" : "avx2";
#ifdef __aarch64__
  return "neon";
#else
  return "sse2";
#endif
}

}  // namespace
}  // namespace rayrover

static Napi::Object Init(Napi::Env env, Napi::Object exports) {
  exports["version"] = RTC_VERSION_STRING;
  exports["instructions"] = rayrover::Instructions();
  exports["copyTree"] = Napi::Function::New(env, rayrover::CopyTree);
  return rayrover::Export<rayrover::Embree>(env, exports);
}

NODE_API_MODULE(embree, Init)
