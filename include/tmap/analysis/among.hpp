#pragma once

#include <string>
#include <utility>
#include <variant>
#include <vector>

#include <tmap/data/variables.hpp>
#include <tmap/enrich/enrichment.hpp>

namespace tmap::inline v0 {

/// The variables that an analysis takes: all, those of one source, or some by name or by position.
class Among {
 public:
  Among() = default;
  // NOLINTBEGIN(*-explicit-*): stratify(..., Source::table)
  Among(Source source) : choice_(source) {}
  /// A text column's name stands for all of its levels.
  Among(Names names) : choice_(std::move(names)) {}
  Among(std::vector<Index> positions) : choice_(std::move(positions)) {}
  // NOLINTEND(*-explicit-*)

  /// Their positions, rising. Throws if a name or a position is not there.
  [[nodiscard]] std::vector<Index> in(const Variables& variables) const {
    std::vector<Index> chosen;
    if (const auto* names = std::get_if<Names>(&choice_)) {
      for (const std::string& name : *names) add_named(chosen, variables, name);
    } else if (const auto* positions = std::get_if<std::vector<Index>>(&choice_)) {
      chosen = *positions;
      for (const Index variable : chosen)
        detail::require(variable >= 0 && variable < variables.size(), "a variable", variable,
                        "one of those scored");
    } else {
      chosen = detail::first_indices(variables.size());
      if (const auto* source = std::get_if<Source>(&choice_))
        std::erase_if(chosen, [&](Index variable) { return variables.source(variable) != *source; });
    }
    return detail::distinct(std::move(chosen));
  }

 private:
  static void add_named(std::vector<Index>& chosen, const Variables& variables, const std::string& name) {
    const std::size_t before = chosen.size();
    const std::string level = name + '=';
    for (Index variable = 0; variable < variables.size(); ++variable)
      if (variables.name(variable).starts_with(level)) chosen.push_back(variable);
    if (variables.contains(name) || chosen.size() == before) chosen.push_back(variables.index_of(name));
  }

  std::variant<std::monostate, Source, Names, std::vector<Index>> choice_;
};

/// Of a node or a sample: in no stratum, enterotype or domain.
inline constexpr Index unassigned = -1;

namespace detail {

/// Those of `among` that are enriched somewhere, in the order of their names, so that no result depends on
/// the order of columns.
inline std::vector<Index> enriched_variables(const Variables& variables, const Enrichment& enrichment,
                                             const Among& among) {
  require(enrichment.enriched.q.cols() == variables.size(), "the number of variables in the enrichment",
          enrichment.enriched.q.cols(), "that of the variables");
  std::vector<Index> chosen = among.in(variables);
  std::erase_if(chosen, [&](Index variable) {
    return !(enrichment.enriched.q.col(variable).array() <= enrichment.alpha).any();
  });
  std::ranges::sort(chosen, {},
                    [&](Index variable) -> const std::string& { return variables.name(variable); });
  return chosen;
}

inline void require_same_nodes(const Network& network, const Enrichment& enrichment) {
  require(enrichment.enriched.q.rows() == node_count(network), "the number of nodes in the enrichment",
          enrichment.enriched.q.rows(), "the network's");
}

}  // namespace detail
}  // namespace tmap::inline v0
