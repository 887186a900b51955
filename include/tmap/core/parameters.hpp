#pragma once

#include <concepts>
#include <map>
#include <string>
#include <variant>

#include <tmap/core/types.hpp>

namespace tmap::inline v0 {

/// The settings behind a result, by name, with automatic ones resolved.
using Parameters = std::map<std::string, std::variant<Index, double, std::string>>;

namespace detail {

/// Adds what `policy.parameters()` gives, if the policy has it.
template <class Policy>
void record(const Policy& policy, Parameters& parameters) {
  if constexpr (requires { Parameters(policy.parameters()); })
    parameters.merge(Parameters(policy.parameters()));
}

}  // namespace detail
}  // namespace tmap::inline v0
