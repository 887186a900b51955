#pragma once

#include <algorithm>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <tmap/formats/json.hpp>
#include <tmap/network/network.hpp>

/// What a run left out, as the page's data. A value that was not analysed has no place in a file that gets
/// mailed, so this names columns, and never quotes their cells.
namespace tmap::inline v0::detail {

inline std::vector<Omission> outside_the_network(const Network& network) {
  std::vector<Omission> samples;
  for (const Index sample : samples_left_out(network))
    samples.push_back(
        {"sample outside the network", origin(network).samples[sample], "noise in each of its cells"});
  return samples;
}

/// Counts omissions by kind and reason, with the first few names of each.
class OmissionGroups {
 public:
  explicit OmissionGroups(bool names_samples) : names_samples_(names_samples) {}

  void add(const Omission& omission) {
    Group& group = groups_[{omission.kind, reason_without_cells(omission)}];
    ++group.count;
    if (std::ssize(group.names) == most_names) return;
    if (const auto name = safe_name(omission); name && std::ranges::count(group.names, *name) == 0)
      group.names.push_back(*name);
  }

  [[nodiscard]] Json data() const {
    Json list = Json::array();
    for (const auto& [key, group] : groups_)
      list.push_back(
          {{"kind", key.first}, {"reason", key.second}, {"count", group.count}, {"names", group.names}});
    return list;
  }

 private:
  static constexpr Index most_names = 12;

  struct Group {
    Index count = 0;
    Names names;
  };

  static std::string reason_without_cells(const Omission& omission) {
    const std::string& reason = omission.reason;
    if (omission.kind == "spelling") return "counted with a commoner spelling";
    if (omission.kind != "column") return reason;
    if (reason.starts_with('\'')) return "numbers whose decimal mark is in doubt";
    return reason.substr(0, std::min({reason.find(':'), reason.find(" such as"), reason.find('\'')}));
  }

  [[nodiscard]] std::optional<std::string> safe_name(const Omission& omission) const {
    if (is_one_of(omission.kind, {"level", "spelling"}))
      return omission.name.substr(0, omission.name.find('='));
    if (omission.kind == "metadata row") return {};
    if (!names_samples_ && omission.kind.find("sample") != std::string::npos) return {};
    return omission.name;
  }

  bool names_samples_;
  std::map<std::pair<std::string, std::string>, Group> groups_;
};

}  // namespace tmap::inline v0::detail
