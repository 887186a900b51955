#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include <tmap/formats/kind.hpp>
#include <tmap/formats/zip.hpp>
#include <tmap/io/text.hpp>

/// QIIME 2 archives. Every version has one folder with `VERSION`, `metadata.yaml` and the payload in `data/`;
/// versions differ only in the provenance beside those, which is not read.
namespace tmap::inline v0::detail {

/// That folder, with its slash, if the zip is such an archive.
inline std::optional<std::string> find_qza_root(const Zip& zip) {
  for (const std::string& path : zip.entries()) {
    std::string root = path.substr(0, path.find('/') + 1);
    if (path == root + "VERSION" && zip.contains(root + "metadata.yaml")) return root;
  }
  return {};
}

struct QzaPayload {
  Input input;
  std::string type;  ///< Such as "FeatureTable[Frequency]".
  Kind kind;
};

inline std::string qza_type(const Zip& zip, const std::string& root) {
  const std::string yaml = "\n" + zip.open(root + "metadata.yaml").take_all(limits::mebibyte);
  const std::size_t key = yaml.find("\ntype:");
  const std::string_view type =
      key == std::string::npos ? "" : from_first_letter(std::string_view(yaml).substr(key + 6));
  return std::string(type.substr(0, type.find_first_of("\r\n")));
}

inline std::optional<Kind> qza_kind(std::string_view type) {
  constexpr std::array<std::pair<std::string_view, Kind>, 8> kinds{
      {{"FeatureTable[", Kind::table},
       {"FeatureData[Taxonomy", Kind::taxonomy},
       {"DistanceMatrix", Kind::distances},
       {"PCoAResults", Kind::ordination},
       {"Phylogeny[", Kind::tree},
       {"SampleData[AlphaDiversity", Kind::metadata},
       {"SampleData[DADA2Stats", Kind::metadata},
       {"ImmutableMetadata", Kind::metadata}}};
  for (const auto& [start, kind] : kinds)
    if (type.starts_with(start)) return kind;
  return {};
}

inline QzaPayload open_qza(const Zip& zip, const std::string& root) {
  const std::string type = qza_type(zip, root);
  const std::optional<Kind> kind = qza_kind(type);
  if (!kind) {
    throw FileError(message(
        zip.name(), ": this QIIME 2 archive holds ", quote(type),
        "; give a .qza with a feature table, taxonomy, distance matrix, PCoA, phylogeny or alpha diversity"));
  }
  Names files = zip.entries();
  std::erase_if(files, [&](const std::string& path) {
    return !path.starts_with(root + "data/") || path[path.rfind('/') + 1] == '.';
  });
  if (files.size() != 1) {
    throw FileError(message(zip.name(), ": the archive's data folder should hold one file, but holds ",
                            files.size(), "; export it with 'qiime tools export'"));
  }
  return {zip.open(files[0]), type, *kind};
}

}  // namespace tmap::inline v0::detail
