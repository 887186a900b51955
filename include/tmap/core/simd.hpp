#pragma once

#include <algorithm>
#include <atomic>
#include <string_view>
#include <vector>

#include <tmap/core/error.hpp>

/// Choosing vector instructions at run time, so that a plain -O2 build gets all that the processor has.
namespace tmap::inline v0::simd {

/// `baseline` is whatever the program was compiled for: SSE2 on x86-64, Neon on AArch64.
enum class InstructionSet { baseline, avx2, avx512 };

constexpr std::string_view name(InstructionSet set) {
  if (set == InstructionSet::avx512) return "avx512";
  return set == InstructionSet::avx2 ? "avx2" : "baseline";
}

/// The sets that this processor runs, narrowest first.
inline std::vector<InstructionSet> supported() {
  std::vector sets{InstructionSet::baseline};
#if defined(__GNUC__) && defined(__x86_64__)
  __builtin_cpu_init();
  if (__builtin_cpu_supports("avx2")) sets.push_back(InstructionSet::avx2);
  if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
      __builtin_cpu_supports("avx512vl")) {
    sets.push_back(InstructionSet::avx512);
  }
#endif
  return sets;
}

inline std::atomic<InstructionSet>& selection() {
  static std::atomic<InstructionSet> selected = supported().back();
  return selected;
}

/// The set in use: the widest, unless `select` chose another.
inline InstructionSet selected() { return selection().load(std::memory_order_relaxed); }

/// Makes the whole process use `set`. Results stay the same, bit for bit; only speed changes.
inline void select(InstructionSet set) {
  detail::require(std::ranges::count(supported(), set) > 0, "the instruction set", name(set),
                  "one that this processor has");
  selection() = set;
}

// A fused multiply-add rounds differently, and only some sets have one. GCC is told here not to fuse; Clang
// fuses only within one expression on built-in types, which `Pack`'s operators never form.
template <class Kernel>
#if defined(__GNUC__) && !defined(__clang__)
[[gnu::optimize("fp-contract=off")]]
#endif
void run_baseline(const Kernel& kernel) {
  kernel.template run<16>();
}

#if defined(__GNUC__) && defined(__x86_64__)
template <class Kernel>
#ifndef __clang__
[[gnu::optimize("fp-contract=off")]]
#endif
[[gnu::target("avx2")]] void run_avx2(const Kernel& kernel) {
  kernel.template run<32>();
}

template <class Kernel>
#ifndef __clang__
[[gnu::optimize("fp-contract=off"), gnu::flatten]]
#endif
[[gnu::target("avx512f,avx512dq,avx512vl")]] void run_avx512(const Kernel& kernel) {
  kernel.template run<64>();
}
#endif

/// Calls `kernel.run<Bytes>()` compiled for the selected set, whose registers hold `Bytes` bytes.
/// `run`, and all that it calls on a `Pack`, must be `[[gnu::always_inline]]`. Whatever else it calls is
/// compiled into it too, unless that is `[[gnu::noinline]]`.
template <class Kernel>
void run(const Kernel& kernel) {
#if defined(__GNUC__) && defined(__x86_64__)
  if (selected() == InstructionSet::avx512) return run_avx512(kernel);
  if (selected() == InstructionSet::avx2) return run_avx2(kernel);
#endif
  run_baseline(kernel);
}

}  // namespace tmap::inline v0::simd
