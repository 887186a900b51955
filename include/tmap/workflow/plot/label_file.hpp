#pragma once

#include <algorithm>
#include <filesystem>
#include <map>
#include <string>
#include <string_view>

#include <tmap/data/metadata.hpp>
#include <tmap/figure/options.hpp>
#include <tmap/formats/payload.hpp>
#include <tmap/io/sheet.hpp>

/// Where the labels and groups of a figure's variables come from.
namespace tmap::inline v0::detail {

/// Reads a row for each variable, with its name first, and a `label`, a `group` or both. Returns the names.
inline Names add_label_file(FigureOptions& options, const std::filesystem::path& path) {
  Payload payload(path);
  Sheet sheet(payload.input);
  const auto column = [&](const std::string& name) {
    const auto is_it = [&](const std::string& heading) {
      return is_one_of(fold(heading), {name, name + 's'});
    };
    return std::ranges::find_if(sheet.columns(), is_it) - sheet.columns().begin();
  };
  const Index labels = column("label");
  const Index groups = column("group");
  if (is_one_of(fold(sheet.corner()), {"label", "group"}))
    sheet.fail("the first column is ", quote(sheet.corner()), "; put the variables' names first");
  if (labels == groups)
    sheet.fail("no column is called 'label' or 'group'; add a header such as 'name', 'label', 'group'");
  std::map<std::string, std::string> spellings;  // "Diet" and "diet" are one group, as levels are.
  while (sheet.next_row()) {
    const std::string name(sheet.id());
    if (!sheet.cell(labels).empty()) options.labels[name] = sheet.cell(labels);
    if (const std::string_view group = sheet.cell(groups); !group.empty())
      options.groups[name] = spellings.try_emplace(level_key(group), group).first->second;
  }
  return sheet.ids();
}

}  // namespace tmap::inline v0::detail
