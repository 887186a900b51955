#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string_view>
#include <vector>

#include <tmap/figure/options.hpp>

namespace tmap::inline v0 {

/// The first six are the network, coloured in different ways.
enum class FigureKind { enrichment, decline, mean, levels, strata, size, ranking, ordination, coenrichment };

inline constexpr std::array<std::string_view, 9> figure_kind_names{
    "enrichment", "decline", "mean", "levels", "strata", "size", "ranking", "ordination", "coenrichment"};

constexpr std::string_view name(FigureKind kind) {
  return figure_kind_names.at(static_cast<std::size_t>(kind));
}

/// The flags of `tmap plot` fill it in.
struct PlotSettings {
  /// The folder that `run` wrote.
  std::filesystem::path results{};
  std::filesystem::path out{};
  /// Left out, enrichment; or if nothing was scored, the mean of the variables in focus, or else size.
  std::optional<FigureKind> kind{};
  /// Its `focus` also chooses the variables that colour a network.
  FigureOptions figure{};
  /// In place of the figure's. Left out, the run's, so that nodes lie as they do in its report.
  std::optional<std::uint64_t> seed{};
  /// Whether a ranking stands beside envfit.
  bool has_envfit = true;
  /// Variables in its first column, and a column called `label`, one called `group`, or both.
  std::filesystem::path labels{};
  /// Results hold no values of samples, so some figures read the run's inputs. These stand in for them.
  std::vector<std::filesystem::path> metadata{};
  std::filesystem::path table{};
  std::filesystem::path taxonomy{};
};

}  // namespace tmap::inline v0
