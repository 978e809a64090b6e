// Casts while the caller waits, on as many cores as pay.
#pragma once

#include <chrono>

#include "pool.h"
#include "scan.h"

namespace rayrover {

// Times one kernel's casts, to tell whether the next is worth waking other threads for.
class Spreader {
 public:
  template <typename Kernel>
  void Cast(const Kernel& kernel, const Batch<Kernel>& batch, size_t cores) {
    const size_t parts = batch.scans() * kernel.parts();
    if (cores < 2 || parts < 2) return batch.Cast(kernel, 0, parts);
    const double rays = static_cast<double>(batch.scans()) * kernel.rays();
    const double start = Now(), cost = rays * seconds_per_ray_;
    const bool has_time = cost < kLongestInline && start - last_end_ > kIdleRatio * cost;
    double share = 1;
    if (cost < kLeastShare * 2 || has_time) {
      batch.Cast(kernel, 0, parts);
    } else {
      SharedCast<Kernel> job(kernel, batch, std::min<double>(cores, cost / kLeastShare));
      share = Pool::Shared().Join(job);
    }
    last_end_ = Now();
    // A thread that was held up once must not make every later cast look long.
    const double measured = std::min((last_end_ - start) / (share * rays), 4 * seconds_per_ray_);
    if (share > 0) seconds_per_ray_ += (measured - seconds_per_ray_) / 4;
  }

 private:
  // Seconds. Waking a thread for less than this gains nothing.
  static constexpr double kLeastShare = 40e-6;
  // A caller that rests this many times as long as it casts has time to spare, as a robot in real
  // time does, unless the cast would hold it up for over kLongestInline seconds.
  static constexpr double kIdleRatio = 10, kLongestInline = 0.02;

  template <typename Kernel>
  struct SharedCast : Job {
    const Kernel& kernel;
    const Batch<Kernel>& batch;

    SharedCast(const Kernel& caster, const Batch<Kernel>& scans, size_t threads)
        : Job(scans.Steps(caster, threads), threads), kernel(caster), batch(scans) {}
    void Run(size_t step) override { batch.CastStep(kernel, step, steps()); }
  };

  static double Now() {
    return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch())
        .count();
  }

  double seconds_per_ray_ = 30e-9;  // On one core.
  double last_end_ = 0;
};

}  // namespace rayrover
