#pragma once

#include <concepts>
#include <list>
#include <mutex>

namespace tmap::inline v0::detail {

/// Things that tasks borrow and give back, such as buffers. There are only as many as were ever in use at
/// once.
template <std::default_initializable T>
class Spares {
 public:
  /// Calls `use` with one that no other thread has: as it was left, or new. If `use` throws, it is dropped.
  template <std::invocable<T&> Use>
  void borrow(Use use) {
    std::list<T> own;
    {
      const std::scoped_lock lock(mutex_);
      if (!idle_.empty()) own.splice(own.end(), idle_, idle_.begin());
    }
    use(own.empty() ? own.emplace_back() : own.front());
    const std::scoped_lock lock(mutex_);
    idle_.splice(idle_.begin(), own);
  }

  /// None may be borrowed meanwhile.
  [[nodiscard]] const std::list<T>& all() const { return idle_; }

 private:
  std::list<T> idle_;
  std::mutex mutex_;
};

}  // namespace tmap::inline v0::detail
