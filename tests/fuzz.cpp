// A libFuzzer target for every parser. TMAP_FUZZ chooses the family, and each input goes to all of its
// readers. A reader may refuse its input with a FileError. Anything else that goes wrong is a fault.

#include <cstdint>
#include <cstdlib>
#include <sstream>
#include <string>
#include <string_view>

#include <tmap/formats/inspect.hpp>
#include <tmap/formats/write_biom.hpp>

#include "packing.hpp"

namespace {

void read_as(const std::string& bytes, std::optional<tmap::Kind> kind) try {
  tmap::inspect({"input", bytes}, kind);
} catch (const tmap::FileError&) {  // NOLINT(bugprone-empty-catch): a refusal is a right answer
}

/// Checksums would stop nearly every change, so the input is the XML, with a form feed between its parts.
std::string as_workbook(const std::string& bytes) {
  std::array<std::string, 4> parts;
  std::istringstream in(bytes);
  for (std::string& part : parts) std::getline(in, part, '\f');
  return workbook({{"sheet", parts[0]}}, parts[1], parts[2], parts[3]);
}

/// Damage to HDF5's own structures would test HDF5. So the input is the lists that a sound file hands to us.
void read_as_biom_lists(const std::string& bytes) try {
  tmap::detail::BiomContents biom;
  for (std::size_t i = 0; i + 1 < bytes.size(); i += 2) {
    const int value = int{static_cast<unsigned char>(bytes[i + 1])} - '0';
    const std::string name = value == 0 ? "" : std::to_string(value);
    if (bytes[i] == 's') biom.samples.push_back(name);
    if (bytes[i] == 'f') biom.features.push_back(name);
    if (bytes[i] == 'l') biom.lineages.push_back(name);
    if (bytes[i] == 'p') biom.starts.push_back(value);
    if (bytes[i] == 'i') biom.cell_features.push_back(value);
    if (bytes[i] == 'v') biom.cell_values.push_back(value == 9 ? tmap::missing : value);
  }
  const tmap::Table table = tmap::detail::biom_table(biom, "", {}).table;
  std::ostringstream out;
  tmap::write_biom(out, table);
  if (tmap::load_table({"input", out.str()}).to_dense() != table.to_dense()) std::abort();
} catch (const tmap::InvalidArgument&) {  // NOLINT(bugprone-empty-catch): a refusal is a right answer
}

}  // namespace

// NOLINTNEXTLINE(*-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using enum tmap::Kind;
  static const char* const chosen = std::getenv("TMAP_FUZZ");  // NOLINT(concurrency-mt-unsafe): one thread
  const std::string_view family = chosen == nullptr ? "text" : chosen;
  const std::string bytes(data, data + size);
  if (bytes.starts_with("\x89HDF")) return -1;
  if (family == "text") {
    read_as(bytes, {});
    for (const tmap::Kind kind : {table, metadata, taxonomy, distances, ordination, tree})
      read_as(bytes, kind);
  } else if (family == "json") {
    for (const tmap::Kind kind : {table, network}) read_as(bytes, kind);
    read_as_biom_lists(bytes);
  } else {
    read_as(as_workbook(bytes), metadata);
    read_as(
        zipped({{"id/VERSION", ""}, {"id/metadata.yaml", bytes}, {"id/data/file", "(a,b);"}}, ZIP_CM_STORE),
        {});
    read_as(bytes, {});
  }
  return 0;
}
