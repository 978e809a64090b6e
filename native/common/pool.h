// Threads that sleep until there is work. Nothing here knows of JavaScript.
#pragma once

#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <memory>
#include <mutex>
#include <stdexcept>
#include <string>
#include <thread>
#include <vector>

namespace rayrover {

// Work in numbered steps, which up to `threads` threads take in turn.
class Job {
 public:
  Job(size_t steps, size_t threads)
      : steps_(steps), seats_(std::max<size_t>(1, std::min(threads, steps))) {}
  virtual ~Job() = default;

  size_t steps() const { return steps_; }

  // Why a step threw, if one did.
  const std::string& failure() const { return failure_; }

 private:
  friend class Pool;

  virtual void Run(size_t step) = 0;
  // Called once, by the last thread to leave, unless the job was cancelled.
  virtual void Finish() {}

  const size_t steps_;
  std::atomic<size_t> next_ = 0;
  // Guarded by the pool's mutex.
  size_t seats_;
  std::atomic<size_t> working_ = 0;
  bool cancelled_ = false;
  std::string failure_;
};

class Pool {
 public:
  static Pool& Shared() {
    static Pool pool;
    return pool;
  }

  // At exit, steps under way end before the libraries that they use are torn down.
  ~Pool() {
    {
      const std::lock_guard lock(mutex_);
      stopping_ = true;
    }
    wake_.notify_all();
    for (std::thread& thread : threads_) thread.join();
  }

  // The job must live until Cancel has returned for it, even if it finishes.
  void Start(Job& job) {
    const size_t seats = job.seats_;
    {
      const std::lock_guard lock(mutex_);
      size_t wanted = working_ + job.seats_;
      for (const Job* waiting : queue_) wanted += waiting->seats_;
      wanted = std::min(wanted, std::max(job.seats_, cores_));
      while (threads_.size() < wanted) threads_.emplace_back([this] { Serve(); });
      queue_.push_back(&job);
      starts_++;
    }
    for (size_t seat = 0; seat < seats; seat++) wake_.notify_one();
  }

  // Works on the job as one of its threads until it is done. Returns the share of its steps that
  // this thread took.
  double Join(Job& job) {
    size_t taken = 0;
    if (--job.seats_ > 0) Start(job);
    const std::string failure = Work(job, taken);
    // The others are in their last step, which is shorter than a sleep.
    Spin([&] { return job.working_ == 0; });
    Cancel(job);
    if (!failure.empty() || !job.failure_.empty()) throw std::runtime_error(failure + job.failure_);
    return static_cast<double>(taken) / job.steps_;
  }

  // Drops the steps that have not begun, and waits for those that have.
  void Cancel(Job& job) {
    std::unique_lock lock(mutex_);
    job.cancelled_ = true;
    job.next_ = job.steps_;
    Dequeue(job);
    left_.wait(lock, [&] { return job.working_ == 0; });
  }

 private:
  // Waits without sleeping, but not for long. It gives way to any thread that has work to do.
  template <typename Done>
  static void Spin(const Done& done) {
    const auto end = std::chrono::steady_clock::now() + std::chrono::microseconds(50);
    while (!done() && std::chrono::steady_clock::now() < end) std::this_thread::yield();
  }

  void Dequeue(Job& job) {
    queue_.erase(std::remove(queue_.begin(), queue_.end(), &job), queue_.end());
  }

  void Serve() {
    std::unique_lock lock(mutex_);
    while (true) {
      wake_.wait(lock, [&] { return stopping_ || !queue_.empty(); });
      if (stopping_) return;
      Job& job = *queue_.front();
      if (--job.seats_ == 0) Dequeue(job);
      job.working_++;
      working_++;
      lock.unlock();
      size_t taken = 0;
      std::string failure = Work(job, taken);
      lock.lock();
      if (!failure.empty()) job.failure_ = std::move(failure);
      Dequeue(job);
      working_--;
      if (--job.working_ == 0) {
        if (!job.cancelled_ && !stopping_) job.Finish();
        left_.notify_all();
      }
      if (!queue_.empty()) continue;
      // Casts often follow each other more closely than a thread can sleep and wake.
      const size_t seen = starts_;
      lock.unlock();
      Spin([&] { return starts_ != seen; });
      lock.lock();
    }
  }

  std::string Work(Job& job, size_t& taken) {
    try {
      for (size_t step; !stopping_ && (step = job.next_++) < job.steps_; taken++) job.Run(step);
      return {};
    } catch (const std::exception& error) {
      return error.what();
    }
  }

  const size_t cores_ = std::thread::hardware_concurrency();
  std::mutex mutex_;
  std::condition_variable wake_, left_;
  std::vector<Job*> queue_;
  std::atomic<size_t> starts_ = 0;
  std::vector<std::thread> threads_;
  size_t working_ = 0;
  std::atomic<bool> stopping_ = false;
};

}  // namespace rayrover
