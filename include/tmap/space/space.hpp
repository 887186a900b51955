#pragma once

#include <concepts>
#include <memory>
#include <utility>

#include <tmap/core/error.hpp>
#include <tmap/core/names.hpp>
#include <tmap/core/types.hpp>
#include <tmap/data/table.hpp>
#include <tmap/space/sketch.hpp>

namespace tmap::inline v0 {

/// Samples and the distances between them: all that a filter or a clusterer needs to know.
///
/// `fill(rows, columns, tile)` sets `tile(r, c)` to the distance between samples `rows[r]` and `columns[c]`.
/// It is called from several threads at once. A pair's distance is the same in every tile and either way
/// round, and a sample is at 0 from itself.
///
/// Optional: `samples()` names the samples; `table()` gives their features, for filters that need
/// coordinates.
template <class S>
concept Space = requires(const S& space, Ids ids, Tile tile) {
  { space.size() } -> std::convertible_to<Index>;
  space.fill(ids, ids, tile);
};

/// One distance. For many, `distances` is far quicker.
template <Space S>
double distance(const S& space, Index first, Index second) {
  double value = 0;
  Tile tile = Eigen::Map<RowMatrix>(&value, 1, 1);  // NOLINT(misc-const-correctness): it is written through
  space.fill(Ids(&first, 1), Ids(&second, 1), tile);
  return value;
}

/// The distance from each of `rows` to each of `columns`.
template <Space S>
RowMatrix distances(const S& space, Ids rows, Ids columns) {
  RowMatrix tile(std::ssize(rows), std::ssize(columns));
  space.fill(rows, columns, tile);
  return tile;
}

/// The space's own names for its samples, or else "0", "1", ...
template <Space S>
Names sample_names(const S& space) {
  if constexpr (requires { Names(space.samples()); }) {
    return space.samples();
  } else {
    return detail::checked_names({}, space.size(), "sample");
  }
}

/// Any space behind one type, at the price of an indirect call per tile. It serves where the metric is
/// chosen at run time, and it lets an algorithm be compiled once for all spaces.
class AnySpace {
 public:
  /// Keeps a copy of `space`. Those of the library share their memory with their copies.
  template <Space S>
    requires(!std::same_as<S, AnySpace>)
  AnySpace(S space)  // NOLINT(*-explicit-*): a policy may take `const AnySpace&`
      : AnySpace(std::make_shared<const S>(std::move(space))) {}

  /// Refers to `space`, which must outlive the result.
  template <Space S>
  static AnySpace view(const S& space) {
    if constexpr (std::same_as<S, AnySpace>) {
      return space;
    } else {
      return AnySpace(std::shared_ptr<const S>(std::shared_ptr<const S>(), &space));
    }
  }

  [[nodiscard]] Index size() const { return space_->size(); }
  void fill(Ids rows, Ids columns, Tile tile) const { space_->fill(rows, columns, tile); }
  [[nodiscard]] Names samples() const { return space_->samples(); }

  /// Throws if the space has distances only.
  [[nodiscard]] const Table& table() const { return space_->table(); }

  /// For searches among the samples; null if the space has none.
  [[nodiscard]] const detail::Sketch* sketch() const { return space_->sketch(); }

 private:
  struct Interface {  // NOLINT(*-special-member-functions): only ever held by pointer
    virtual ~Interface() = default;
    [[nodiscard]] virtual Index size() const = 0;
    virtual void fill(Ids rows, Ids columns, Tile& tile) const = 0;
    [[nodiscard]] virtual Names samples() const = 0;
    [[nodiscard]] virtual const Table& table() const = 0;
    [[nodiscard]] virtual const detail::Sketch* sketch() const = 0;
  };

  template <class S>
  struct Model final : Interface {
    std::shared_ptr<const S> space;

    explicit Model(std::shared_ptr<const S> held) : space(std::move(held)) {}
    [[nodiscard]] Index size() const override { return static_cast<Index>(space->size()); }
    void fill(Ids rows, Ids columns, Tile& tile) const override { space->fill(rows, columns, tile); }
    [[nodiscard]] Names samples() const override { return sample_names(*space); }
    [[nodiscard]] const Table& table() const override {
      if constexpr (requires {
                      { space->table() } -> std::same_as<const Table&>;
                    }) {
        return space->table();
      } else {
        throw InvalidArgument("this step needs the samples' features, but only their distances were given");
      }
    }
    [[nodiscard]] const detail::Sketch* sketch() const override {
      if constexpr (requires {
                      { space->sketch() } -> std::same_as<const detail::Sketch*>;
                    }) {
        return space->sketch();
      } else {
        return nullptr;
      }
    }
  };

  template <class S>
  explicit AnySpace(std::shared_ptr<const S> space)
      : space_(std::make_shared<const Model<S>>(std::move(space))) {}

  std::shared_ptr<const Interface> space_;
};

}  // namespace tmap::inline v0
