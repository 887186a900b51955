#pragma once

#include <string>
#include <utility>
#include <vector>

#include <zip.h>
#include <zlib.h>

#include <tmap/formats/unpacking.hpp>

/// Paths and their contents.
using Files = std::vector<std::pair<std::string, std::string>>;

inline std::string gzipped(const std::string& bytes) {
  z_stream stream{};
  deflateInit2(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, MAX_WBITS + 16, 9, Z_DEFAULT_STRATEGY);
  std::string packed(deflateBound(&stream, bytes.size()), '\0');
  // NOLINTBEGIN(*-const-cast): zlib's pointers are unsigned, and lack const
  stream.next_in = const_cast<Bytef*>(tmap::detail::as_unsigned(bytes.data()));
  stream.next_out = const_cast<Bytef*>(tmap::detail::as_unsigned(packed.data()));
  // NOLINTEND(*-const-cast)
  stream.avail_in = static_cast<uInt>(bytes.size());
  stream.avail_out = static_cast<uInt>(packed.size());
  deflate(&stream, Z_FINISH);
  packed.resize(stream.total_out);
  deflateEnd(&stream);
  return packed;
}

inline std::string zipped(const Files& files, zip_int32_t method = ZIP_CM_DEFLATE) {
  zip_source_t* memory = zip_source_buffer_create(nullptr, 0, 0, nullptr);
  zip_source_keep(memory);
  zip_t* archive = zip_open_from_source(memory, ZIP_TRUNCATE, nullptr);
  for (const auto& [path, bytes] : files) {
    const zip_int64_t entry =
        zip_file_add(archive, path.c_str(), zip_source_buffer(archive, bytes.data(), bytes.size(), 0), 0);
    zip_set_file_compression(archive, entry, method, 0);
  }
  zip_close(archive);
  zip_stat_t sizes{};
  zip_source_stat(memory, &sizes);
  std::string packed(sizes.size, '\0');
  zip_source_open(memory);
  zip_source_read(memory, packed.data(), packed.size());
  zip_source_close(memory);
  zip_source_free(memory);
  return packed;
}

/// `sheets` are names and the XML of their rows; `strings` and `styles` are the XML inside those parts.
inline std::string workbook(const Files& sheets, const std::string& strings = "",
                            const std::string& styles = "", const std::string& properties = "") {
  const auto link = [](const std::string& type, const std::string& target) {
    return "<Relationship Id='" + target + "' Type='x/" + type + "' Target='" + target + "'/>";
  };
  Files files{{"[Content_Types].xml", "<Types/>"},
              {"_rels/.rels", "<Relationships>" + link("officeDocument", "xl/book.xml") + "</Relationships>"},
              {"xl/strings.xml", "<sst>" + strings + "</sst>"},
              {"xl/styles.xml", "<styleSheet>" + styles + "</styleSheet>"}};
  std::string tabs;
  std::string links = link("sharedStrings", "/xl/strings.xml") + link("styles", "styles.xml");
  for (const auto& [name, rows] : sheets) {
    tabs += tmap::detail::message("<sheet name='", name, "' r:id='", name, "'",
                                  name == "hidden" ? " state='hidden'" : "", "/>");
    links += link("worksheet", name);
    files.emplace_back("xl/" + name, "<x:worksheet><x:sheetData>" + rows + "</x:sheetData></x:worksheet>");
  }
  files.emplace_back("xl/book.xml", "<workbook>" + properties + "<sheets>" + tabs + "</sheets></workbook>");
  files.emplace_back("xl/_rels/book.xml.rels", "<Relationships>" + links + "</Relationships>");
  return zipped(files, ZIP_CM_STORE);
}

inline std::string qza(const std::string& type, const std::string& bytes) {
  return zipped({{"id/VERSION", "QIIME 2\narchive: 7.0\nframework: 2025.4.0\n"},
                 {"id/provenance/VERSION", ""},
                 {"id/annotations/note/metadata.yaml", "type: Note\n"},
                 {"id/metadata.yaml", "uuid: id\ntype: " + type + "\nformat: x\n"},
                 {"id/data/payload", bytes}});
}
