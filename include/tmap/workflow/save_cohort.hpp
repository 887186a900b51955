#pragma once

#include <filesystem>
#include <ostream>
#include <string>

#include <tmap/data/simulate.hpp>
#include <tmap/formats/write_biom.hpp>
#include <tmap/io/write.hpp>
#include <tmap/workflow/output_folder.hpp>
#include <tmap/workflow/settings.hpp>

namespace tmap::inline v0 {

inline std::string table_file_name(TableFormat format) {
  return format == TableFormat::tsv ? "table.tsv" : "table.biom";
}

/// Writes the table, `metadata.tsv` and `truth.tsv`.
inline void save_cohort(const Cohort& cohort, const std::filesystem::path& out,
                        TableFormat format = TableFormat::tsv, const Execution& execution = {}) {
  execution.report("writing", 0);
  OutputFolder folder(out, "cohort", execution);
  folder.write(table_file_name(format), [&](std::ostream& file) {
    (format == TableFormat::tsv ? write_table : write_biom)(file, cohort.table);
  });
  folder.write("metadata.tsv", [&](std::ostream& file) { write_metadata(file, cohort.metadata); });
  folder.write("truth.tsv", [&](std::ostream& file) { write_truth(file, cohort.truth); });
  execution.stop_if_cancelled();
  folder.commit();
}

}  // namespace tmap::inline v0
