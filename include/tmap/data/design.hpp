#pragma once

#include <algorithm>
#include <bit>
#include <optional>
#include <string>
#include <vector>

#include <tmap/core/types.hpp>

namespace tmap::inline v0 {

/// A number for each sample, or `missing`.
struct DesignColumn {
  std::string name;
  Eigen::VectorXd values;
  /// The numbers are only labels.
  bool is_categorical = true;
};

/// How a study's samples depend on each other. It says what chance would look like, for SAFE, the association
/// test and the classic tests alike. Its parts combine freely; with none, values are shuffled among all
/// samples.
struct Design {
  /// A value is split into its subject's mean and the rest. Means are shuffled among subjects with about as
  /// many samples, and the rest within each subject. A sample with no subject is one of its own.
  std::optional<DesignColumn> subjects{};
  /// Values move only within a stratum. Samples with none make up one more.
  std::optional<DesignColumn> strata{};
  /// Within each subject and stratum, values are shifted along this order, and wrap round. A sample with no
  /// time keeps its value.
  std::optional<DesignColumn> times{};
  /// What these explain is taken out, before and after each shuffle. A sample that lacks one is left out of
  /// the test.
  std::vector<DesignColumn> confounders{};
  /// Means of few samples vary more than means of many, so only subjects of about the same size trade them.
  /// Tests set this aside for a column that goes with that size, as when patients were sampled twice and
  /// controls once: it could not move at all.
  bool matches_subjects_by_size = true;

  /// Whether values are simply shuffled among all samples.
  [[nodiscard]] bool is_empty() const { return !subjects && !strata && !times && confounders.empty(); }

  /// Such as "subjects (host) + adjusted (age, sex)"; or "samples".
  [[nodiscard]] std::string description() const {
    std::string text;
    const auto add = [&](const char* part, const std::string& columns) {
      text += (text.empty() ? "" : " + ") + (part + (" (" + columns + ")"));
    };
    if (subjects) add(matches_subjects_by_size ? "subjects" : "subjects of any size", subjects->name);
    if (strata) add("strata", strata->name);
    if (times) add("time", times->name);
    std::string adjusted;
    for (const DesignColumn& column : confounders) adjusted += (adjusted.empty() ? "" : ", ") + column.name;
    if (!confounders.empty()) add("adjusted", adjusted);
    return text.empty() ? "samples" : text;
  }

  /// The design for the variables of one metadata column. A column is not tested against itself: the
  /// subjects' own levels are shuffled freely, and any other column of the design gets the rest of it.
  [[nodiscard]] Design without(const std::string& column) const {
    if (has_subjects_in(column)) return {};
    Design rest = *this;
    for (auto* part : {&rest.strata, &rest.times})
      if (*part && (*part)->name == column) part->reset();
    std::erase_if(rest.confounders,
                  [&](const DesignColumn& confounder) { return confounder.name == column; });
    return rest;
  }

  [[nodiscard]] bool has_subjects_in(const std::string& column) const {
    return subjects && subjects->name == column;
  }
};

namespace detail {

inline Index subject_size_class(Index samples) {
  return static_cast<Index>(std::bit_width(static_cast<std::size_t>(samples)));
}

}  // namespace detail
}  // namespace tmap::inline v0
