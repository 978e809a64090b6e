// What both addons show to JavaScript: a Scene class, a Shapes class for moving objects, and a
// Kernel class that casts into both.
#pragma once

#include <dlfcn.h>

#include "cast_job.h"
#include "spread.h"
#include "tree_cache.h"

namespace rayrover {

constexpr size_t kMaxThreads = 256;
constexpr size_t kMaxRays = 1 << 22;

// A Backend names its Scene and Kernel types, makes them from JavaScript arguments, and has a
// kSceneTag that tells its scenes from every other object.
template <typename Backend>
class SceneObject : public Napi::ObjectWrap<SceneObject<Backend>> {
  using Scene = typename Backend::Scene;

 public:
  explicit SceneObject(const Napi::CallbackInfo& info)
      : Napi::ObjectWrap<SceneObject>(info), building_(std::make_shared<Building>()) {
    building_->scene = Backend::MakeScene(GeometryArguments(info), info);
    info.This().As<Napi::Object>().TypeTag(&Backend::kSceneTag);
  }

  static Napi::Function Define(Napi::Env env) {
    return SceneObject::DefineClass(
        env, "Scene",
        {SceneObject::InstanceMethod("build", &SceneObject::Build),
         SceneObject::InstanceMethod("dispose", &SceneObject::Dispose)});
  }

  // Builds whatever is not built yet.
  static std::shared_ptr<const Scene> From(const Napi::Value& value) {
    if (!value.IsObject() || !value.As<Napi::Object>().CheckTypeTag(&Backend::kSceneTag)) {
      throw Napi::TypeError::New(value.Env(), "A kernel needs a Scene from the same addon.");
    }
    const auto building = SceneObject::Unwrap(value.As<Napi::Object>())->Alive();
    building->Ensure({});
    return building->scene;
  }

 private:
  struct Building {
    std::shared_ptr<Scene> scene;
    std::mutex mutex;
    bool built = false;

    void Ensure(const TreeCache& cache) {
      const std::lock_guard lock(mutex);
      if (!built) scene->Build(cache);
      built = true;
    }
  };

  struct BuildJob : PromisedJob {
    std::shared_ptr<Building> building;
    TreeCache cache;

    BuildJob(Napi::Env env, std::shared_ptr<Building> unbuilt, TreeCache trees)
        : PromisedJob(env, 1, 1), building(std::move(unbuilt)), cache(std::move(trees)) {}
    void Run(size_t) override { building->Ensure(cache); }
  };

  std::shared_ptr<Building> Alive() const {
    if (!building_) throw std::logic_error("This scene has been disposed of.");
    return building_;
  }

  Napi::Value Build(const Napi::CallbackInfo& info) {
    TreeCache cache;
    if (info[0].IsString()) cache = {info[0].As<Napi::String>(), NumberArgument(info[1])};
    return PromisedJob::Start(std::make_unique<BuildJob>(info.Env(), Alive(), cache));
  }

  void Dispose(const Napi::CallbackInfo&) { building_.reset(); }

  std::shared_ptr<Building> building_;
};

// A list of scenes, which any number of kernels may be shown.
template <typename Backend>
class ShapesObject : public Napi::ObjectWrap<ShapesObject<Backend>> {
  using List = Shapes<typename Backend::Scene>;

 public:
  explicit ShapesObject(const Napi::CallbackInfo& info) : Napi::ObjectWrap<ShapesObject>(info) {
    const Napi::Array scenes = ListArgument(info[0], "shapes");
    for (uint32_t i = 0; i < scenes.Length(); i++)
      list_->push_back(SceneObject<Backend>::From(scenes.Get(i)));
    info.This().As<Napi::Object>().TypeTag(&kTag);
  }

  static Napi::Function Define(Napi::Env env) {
    return ShapesObject::DefineClass(env, "Shapes", {});
  }

  static std::shared_ptr<const List> From(const Napi::Value& value) {
    if (!value.IsObject() || !value.As<Napi::Object>().CheckTypeTag(&kTag)) {
      throw Napi::TypeError::New(value.Env(), "Moving objects need Shapes from the same addon.");
    }
    return ShapesObject::Unwrap(value.As<Napi::Object>())->list_;
  }

 private:
  static constexpr napi_type_tag kTag = {Backend::kSceneTag.lower, ~Backend::kSceneTag.upper};

  const std::shared_ptr<List> list_ = std::make_shared<List>();
};

template <typename Backend>
class KernelObject : public Napi::ObjectWrap<KernelObject<Backend>> {
  using Scene = typename Backend::Scene;
  using Kernel = typename Backend::Kernel;

 public:
  explicit KernelObject(const Napi::CallbackInfo& info)
      : Napi::ObjectWrap<KernelObject>(info),
        kernel_(Backend::MakeKernel(SceneObject<Backend>::From(info[0]), info)) {}

  static Napi::Function Define(Napi::Env env) {
    return KernelObject::DefineClass(
        env, "Kernel",
        {KernelObject::InstanceMethod("cast", &KernelObject::Cast),
         KernelObject::InstanceMethod("dispose", &KernelObject::Dispose)});
  }

 private:
  // The id of a moving object, the number of its shape, and its pose.
  static constexpr size_t kBodyStride = 2 + kPoseStride;

  // The arguments of `cast`, which NativeKernel in src/raycast/addons.ts describes.
  enum Argument {
    kPoses,
    kRanges,
    kThreads,
    kNormals,
    kObjectIds,
    kFaceIds,
    kSweep,
    kShapes,
    kPlacements,
    kBodyCount,
    kBodyGroups,
    kScans,
    kIgnore,
    kGroups,
    kCores
  };

  Napi::Value Cast(const Napi::CallbackInfo& info) {
    if (!kernel_) throw std::logic_error("This kernel has been disposed of.");
    const size_t threads = OptionalCount(info[kThreads], 0, kMaxThreads, "threads");
    const size_t cores = OptionalCount(info[kCores], 1, kMaxThreads, "cores");
    // One batch serves all kernels, so that it stays in the cache however many take turns.
    static thread_local Batch<Kernel> batch;
    ReadScans(info, batch);
    const auto shapes =
        info[kShapes].IsUndefined() ? nullptr : ShapesObject<Backend>::From(info[kShapes]);
    batch.bodies.Clear();
    if (shapes) ReadBodies(info, *shapes, batch.bodies);
    batch.bodies.Build();
    const OutputArrays arrays = {info[kRanges], info[kNormals], info[kObjectIds], info[kFaceIds]};
    batch.out = OutputArguments(arrays, batch.scans() * kernel_->rays());
    if (threads > 0) {
      return PromisedJob::Start(
          std::make_unique<CastJob<Scene, Kernel>>(kernel_, shapes, batch, arrays, threads));
    }
    spreader_.Cast(*kernel_, batch, cores);
    return info.Env().Undefined();
  }

  static void ReadScans(const Napi::CallbackInfo& info, Batch<Kernel>& batch) {
    batch.sweep = info[kSweep].ToBoolean();
    const size_t stride = (batch.sweep ? 2 : 1) * kPoseStride;
    const bool counted = !info[kScans].IsUndefined();
    const auto poses =
        ArrayArgument<double>(info[kPoses], napi_float64_array, counted ? 1 : stride, "poses");
    const size_t scans =
        OptionalCount(info[kScans], poses.size / stride, poses.size / stride, "scans");
    batch.poses.assign(poses.data, poses.data + scans * stride);
    for (size_t at = 0; at < batch.poses.size(); at += kPoseStride)
      static_cast<void>(Pose(&batch.poses[at]));
    const Ids groups(info[kGroups], scans, 0, "groups");
    const Ids ignored(info[kIgnore], scans, kNoHit, "ignore");
    batch.viewers.resize(scans);
    for (size_t i = 0; i < scans; i++) batch.viewers[i] = {groups[i], ignored[i]};
  }

  static void ReadBodies(const Napi::CallbackInfo& info, const Shapes<Scene>& shapes,
                         BodyTree<Scene>& bodies) {
    auto [numbers, size] =
        ArrayArgument<double>(info[kPlacements], napi_float64_array, kBodyStride, "placements");
    const size_t count =
        CountArgument(info[kBodyCount], 0, size / kBodyStride, "The count of placements");
    const Ids groups(info[kBodyGroups], count, 0, "The groups of placements");
    for (size_t i = 0; i < count; i++, numbers += kBodyStride) {
      const double id = numbers[0], shape = numbers[1];
      if (!(id >= 0 && id < kNoHit)) throw std::out_of_range("An object id is out of range.");
      if (!(shape >= 0 && shape < shapes.size()))
        throw std::out_of_range("There is no such shape.");
      Body<Scene> body = {shapes[static_cast<size_t>(shape)].get(), static_cast<uint32_t>(id),
                          Pose(numbers + 2)};
      body.pose.origin = body.pose.Place(body.shape->mesh.centre);
      bodies.Add(body, groups[i]);
    }
  }

  void Dispose(const Napi::CallbackInfo&) { kernel_.reset(); }

  std::shared_ptr<const Kernel> kernel_;
  Spreader spreader_;
};

// Node unloads an addon when the worker thread that loaded it ends. Embree's libraries would then
// leave thread-exit handlers behind that point at nothing.
inline void StayLoaded() {
  Dl_info self;
  if (dladdr(reinterpret_cast<void*>(&StayLoaded), &self)) {
    dlopen(self.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
  }
}

template <typename Backend>
Napi::Object Export(Napi::Env env, Napi::Object exports) {
  StayLoaded();
  exports["Scene"] = SceneObject<Backend>::Define(env);
  exports["Shapes"] = ShapesObject<Backend>::Define(env);
  exports["Kernel"] = KernelObject<Backend>::Define(env);
  return exports;
}

}  // namespace rayrover
