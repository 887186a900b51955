#pragma once

#include <algorithm>
#include <cmath>

#include <tmap/core/types.hpp>

namespace tmap::inline v0::detail {

/// Running sums over pairs of numbers. They are taken about the first pair, so that large means cost no
/// digits.
class PairedMoments {
 public:
  void add(double x, double y) {
    if (count_ == 0) origin_ = {x, y};
    const Eigen::Array2d offset = Eigen::Array2d(x, y) - origin_;
    count_ += 1;
    sums_ += offset;
    squares_ += offset.square();
    products_ += offset.prod();
  }

  void add(const PairedMoments& other) {
    if (count_ == 0) origin_ = other.origin_;
    const Eigen::Array2d shift = other.origin_ - origin_;
    products_ += other.products_ + (shift * other.sums_.reverse()).sum() + other.count_ * shift.prod();
    squares_ += other.squares_ + 2 * shift * other.sums_ + other.count_ * shift.square();
    sums_ += other.sums_ + other.count_ * shift;
    count_ += other.count_;
  }

  /// `missing` if either side is constant.
  [[nodiscard]] double r_squared() const {
    const double spread = scatter().prod();
    return spread > 0 ? std::min(1.0, std::pow(products_ - sums_.prod() / count_, 2) / spread) : missing;
  }

  /// Each side's standard deviation over its mean.
  [[nodiscard]] Eigen::Array2d variation() const {
    return (scatter() / count_).sqrt() / (origin_ + sums_ / count_);
  }

 private:
  [[nodiscard]] Eigen::Array2d scatter() const { return squares_ - sums_.square() / count_; }

  double count_ = 0;
  double products_ = 0;
  Eigen::Array2d origin_{0, 0};
  Eigen::Array2d sums_{0, 0};
  Eigen::Array2d squares_{0, 0};
};

}  // namespace tmap::inline v0::detail
