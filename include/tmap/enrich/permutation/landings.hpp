#pragma once

#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include <tmap/core/pack.hpp>
#include <tmap/enrich/permutation/score_model.hpp>

namespace tmap::inline v0::detail {

/// The model's footprints, kept at hand.
class Footprints {
 public:
  struct Share {
    std::int32_t score;
    float weight;
  };

  static bool suit(const ScoreModel& model) {
    return model.mean_footprint() * static_cast<double>(model.kinds().count()) < 1e7;
  }

  explicit Footprints(const ScoreModel& model) {
    model.for_each_footprint([&](Index /*kind*/, std::span<const ScoreModel::Share> footprint) {
      for (const auto [score, weight] : footprint)
        shares_.push_back({static_cast<std::int32_t>(score), static_cast<float>(weight)});
      starts_.push_back(std::ssize(shares_));
    });
  }

  [[nodiscard]] std::span<const Share> of(Index kind) const {
    return {shares_.data() + starts_[kind], shares_.data() + starts_[kind + 1]};
  }

 private:
  std::vector<Share> shares_;
  std::vector<Index> starts_{0};
};

/// For each score, what the values in the first few places add to it over a run of permutations. A score's
/// list is in order of place, so a variable that fills fewer places reads less of it.
class Landings {
 public:
  /// Places and permutations are counted in cache lines of this many floats, to save a multiplication.
  static constexpr int line = 16;
  /// Of places, and of permutations in a run.
  static constexpr Index most = std::numeric_limits<std::uint16_t>::max() / line;

  struct Landing {
    std::uint16_t place;
    std::uint16_t permutation;
    float weight;
  };

  /// Ends with one whose place is past all others.
  [[nodiscard]] const Landing* of(Index score) const { return &landings_[starts_[score]]; }

  void start(Index places, Index permutations) {
    places_ = places;
    permutations_ = permutations;
    kinds_.resize(places * permutations);
  }

  /// `receivers` are the units to which a permutation takes each place's value.
  void note(Index permutation, const std::uint32_t* receivers, const UnitKinds& kinds) {
    for (Index place = 0; place < places_; ++place)
      kinds_[place * permutations_ + permutation] = kinds.of_unit[receivers[place]];
  }

  void finish(const ScoreModel& model, const Footprints& footprints) {
    make_room(model, footprints);
    std::vector<Landing*> ends;
    ends.reserve(model.score_count());
    for (Index score = 0; score < model.score_count(); ++score) ends.push_back(&landings_[starts_[score]]);
    const std::int32_t* kind = kinds_.data();
    for (Index place = 0; place < places_; ++place) {
      for (Index permutation = 0; permutation < permutations_; ++permutation) {
        for (const auto [score, weight] : footprints.of(*kind++))
          *ends[score]++ = {static_cast<std::uint16_t>(place * line),
                            static_cast<std::uint16_t>(permutation * line), weight};
      }
    }
    for (Landing* end : ends) *end = {std::numeric_limits<std::uint16_t>::max(), 0, 0};
  }

 private:
  void make_room(const ScoreModel& model, const Footprints& footprints) {
    std::vector<Index> arrivals(model.kinds().count());
    for (const Index kind : kinds_) ++arrivals[kind];
    starts_.assign(model.score_count() + 1, 0);
    for (Index kind = 0; kind < std::ssize(arrivals); ++kind) {
      const Index count = arrivals[kind];
      if (count == 0) continue;
      for (const auto& share : footprints.of(kind)) starts_[share.score + 1] += count;
    }
    for (Index score = 0; score < model.score_count(); ++score) starts_[score + 1] += starts_[score] + 1;
    // With some to spare, since the next run will need about as many.
    if (std::ssize(landings_) < starts_.back()) landings_ = simd::Buffer<Landing>(starts_.back() * 9 / 8);
  }

  Index places_ = 0;
  Index permutations_ = 0;
  std::vector<std::int32_t> kinds_;  // Places x permutations: of the unit where each value lands.
  std::vector<Index> starts_;
  simd::Buffer<Landing> landings_;
};

}  // namespace tmap::inline v0::detail
