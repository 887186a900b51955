#pragma once

#include <algorithm>
#include <cmath>

#include <tmap/core/error.hpp>
#include <tmap/data/variables.hpp>
#include <tmap/network/network.hpp>

namespace tmap::inline v0 {

namespace detail {

/// Throws unless `variables` are of the network's samples, in its order.
inline void require_same_samples(const Network& network, const Variables& variables) {
  if (variables.length() != sample_count(network)) {
    throw InvalidArgument(message("the variables have ", counted(variables.length(), "sample"),
                                  ", but the network was built from ", sample_count(network)));
  }
  const auto [theirs, ours] = std::ranges::mismatch(variables.samples(), origin(network).samples);
  if (theirs != variables.samples().end()) {
    throw InvalidArgument(message("the variables have sample ", quote(*theirs), " where the network has ",
                                  quote(*ours), "; encode them with the samples of the network's table"));
  }
}

}  // namespace detail

/// Each node's mean over its observed samples, or `missing` if it has none: the value to show to people.
inline Eigen::VectorXd node_means(const Network& network, const Eigen::VectorXd& values) {
  detail::require(values.size() == sample_count(network), "the number of values", values.size(),
                  "one for each sample");
  Eigen::VectorXd means(node_count(network));
  for (Index node = 0; node < means.size(); ++node)
    means[node] = detail::observed_mean(values, network[node].members).mean;
  return means;
}

inline NodeVariables node_means(const Network& network, const Variables& variables) {
  detail::require_same_samples(network, variables);
  NodeVariables means(node_count(network));
  for (Index variable = 0; variable < variables.size(); ++variable)
    means.add(variables.name(variable), node_means(network, variables.values(variable)),
              variables.source(variable));
  return means;
}

}  // namespace tmap::inline v0
