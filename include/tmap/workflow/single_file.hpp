#pragma once

#include <filesystem>
#include <ostream>
#include <string>
#include <string_view>
#include <system_error>

#include <tmap/core/execution.hpp>
#include <tmap/workflow/output_folder.hpp>

namespace tmap::inline v0::detail {

/// Runs `work`, and has `write` put its result in the file `name`, as safely as a run writes its folder.
template <class Work, class Write>
auto save_one(const std::filesystem::path& out, const std::string& name, const Execution& execution,
              Work work, Write write) {
  OutputFolder folder(out, "wrote-" + name, execution);
  folder.require_free(name);
  auto result = work();
  folder.write(name, [&](std::ostream& file) { write(file, result); });
  execution.stop_if_cancelled();
  folder.commit();
  return result;
}

/// The same for a file that the user named, to hold `what`.
template <class Work, class Write>
auto save_as(const std::filesystem::path& file, std::string_view what, const Execution& execution, Work work,
             Write write) {
  if (std::error_code ignored; !file.has_filename() || is_directory(file, ignored))
    throw FileError(message(file.string(), ": this is a folder; name a file for ", what));
  return save_one(file.has_parent_path() ? file.parent_path() : ".", file.filename().string(), execution,
                  work, write);
}

}  // namespace tmap::inline v0::detail
