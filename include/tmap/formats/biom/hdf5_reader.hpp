#pragma once

#include <string>
#include <utility>

#include <boost/algorithm/string/replace.hpp>

#include <tmap/formats/biom/contents.hpp>
#include <tmap/formats/hdf5_dataset.hpp>
#include <tmap/io/number_text.hpp>

/// BIOM 2.1. It stores the matrix both ways round; the one that is compressed by sample is read.
namespace tmap::inline v0::detail {

inline Names biom_texts(const Hdf5Dataset& dataset) {
  if (dataset.is_text()) return dataset.texts();
  Names texts;
  if (dataset.is_boolean()) {
    for (const int value : dataset.numbers<int>()) texts.emplace_back(value == 0 ? "False" : "True");
  } else {
    for (const double value : dataset.numbers<double>()) texts.push_back(spell_number(value));
  }
  return texts;
}

inline Names biom_annotation(const Hdf5File& file, const std::string& path, const Names& ids) {
  Names cells = biom_texts({file, path});
  if (cells.size() != ids.size())
    throw InvalidArgument(quote(path) + " does not have an entry for each id; write the table again");
  return cells;
}

inline TableFile read_biom_hdf5(Input& input, const Execution& execution) {
  return blaming(input.name(), [&] {
    BiomContents biom;
    {
      const Hdf5File file(input);
      if (!file.contains("sample") || !file.contains("observation"))
        throw InvalidArgument(
            "this HDF5 file is no BIOM table, as it has no 'sample' or no 'observation'; give the feature "
            "table");
      biom.samples = biom_texts({file, "sample/ids"});
      biom.features = biom_texts({file, "observation/ids"});
      biom.starts = Hdf5Dataset(file, "sample/matrix/indptr").numbers<Index>();
      biom.cell_features = Hdf5Dataset(file, "sample/matrix/indices").numbers<int>(execution);
      biom.cell_values = Hdf5Dataset(file, "sample/matrix/data").numbers<double>(execution);
      for (const std::string& key : file.list("observation/metadata"))
        if (names_lineages(key))
          biom.lineages = biom_annotation(file, "observation/metadata/" + key, biom.features);
      for (const std::string& key : file.list("sample/metadata")) {
        // A slash would start a group, so biom-format spells it out.
        biom.sample_columns.push_back({boost::replace_all_copy(key, "@@SLASH@@", "/"),
                                       biom_annotation(file, "sample/metadata/" + key, biom.samples)});
      }
    }
    return biom_table(std::move(biom), "BIOM 2.1", execution);
  });
}

}  // namespace tmap::inline v0::detail
