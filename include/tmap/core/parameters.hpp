#pragma once

#include <concepts>
#include <map>
#include <string>
#include <variant>

#include <tmap/core/types.hpp>

namespace tmap::inline v0 {

/// The settings behind a result, by name, with automatic ones resolved.
using Parameters = std::map<std::string, std::variant<Index, double, std::string, bool>>;

namespace detail {

/// What `policy.parameters()` gives, if the policy has it.
template <class Policy>
Parameters parameters_of(const Policy& policy) {
  if constexpr (requires { Parameters(policy.parameters()); }) {
    return policy.parameters();
  } else {
    return {};
  }
}

}  // namespace detail
}  // namespace tmap::inline v0
