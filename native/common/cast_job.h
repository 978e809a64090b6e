#pragma once

#include "arguments.h"
#include "promised_job.h"

namespace rayrover {

// A cast on other threads. They touch only its own copies, because JavaScript can detach an array
// at any time, however it is held.
template <typename Scene, typename Kernel>
class CastJob : public PromisedJob {
 public:
  CastJob(std::shared_ptr<const Kernel> kernel, std::shared_ptr<const Shapes<Scene>> shapes,
          const Batch<Kernel>& batch, const OutputArrays& arrays, size_t threads)
      : PromisedJob(arrays[0].Env(), batch.Steps(*kernel, threads), threads),
        kernel_(std::move(kernel)),
        shapes_(std::move(shapes)),
        rays_(batch.scans() * kernel_->rays()),
        ranges_(Twin(batch.out.ranges, rays_)),
        normals_(Twin(batch.out.normals, 3 * rays_)),
        object_ids_(Twin(batch.out.object_ids, rays_)),
        face_ids_(Twin(batch.out.face_ids, rays_)),
        batch_(batch) {
    batch_.out = {ranges_.get(), normals_.get(), object_ids_.get(), face_ids_.get()};
    for (size_t i = 0; i < arrays.size(); i++) {
      if (!arrays[i].IsUndefined()) arrays_[i] = Napi::Persistent(arrays[i]);
    }
  }

 private:
  template <typename T>
  static std::unique_ptr<T[]> Twin(const T* array, size_t size) {
    return std::unique_ptr<T[]>(array ? new T[size] : nullptr);
  }

  void Run(size_t step) override { batch_.CastStep(*kernel_, step, steps()); }

  void Deliver() override {
    if (rays_ == 0) return;
    OutputArrays arrays;
    for (size_t i = 0; i < arrays.size(); i++) {
      arrays[i] = arrays_[i].IsEmpty() ? arrays_[0].Env().Undefined() : arrays_[i].Value();
    }
    const Outputs out = OutputArguments(arrays, rays_);
    std::copy_n(ranges_.get(), rays_, out.ranges);
    if (normals_) std::copy_n(normals_.get(), 3 * rays_, out.normals);
    if (object_ids_) std::copy_n(object_ids_.get(), rays_, out.object_ids);
    if (face_ids_) std::copy_n(face_ids_.get(), rays_, out.face_ids);
  }

  const std::shared_ptr<const Kernel> kernel_;
  const std::shared_ptr<const Shapes<Scene>> shapes_;  // The bodies point into these.
  const size_t rays_;
  const std::unique_ptr<float[]> ranges_, normals_;
  const std::unique_ptr<uint32_t[]> object_ids_, face_ids_;
  Batch<Kernel> batch_;
  std::array<Napi::Reference<Napi::Value>, 4> arrays_;
};

}  // namespace rayrover
