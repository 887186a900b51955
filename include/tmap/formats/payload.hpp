#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <tmap/formats/gzip.hpp>
#include <tmap/formats/qza.hpp>
#include <tmap/formats/xlsx/worksheet.hpp>
#include <tmap/io/format.hpp>

namespace tmap::inline v0::detail {

/// What is left of a file once gzip, zip, QIIME 2's archive or a workbook is taken off: text, JSON or HDF5.
class Payload {
 public:
  explicit Payload(Input file) : input(std::move(file)), encoding(find_encoding(input)) {
    for (; encoding == Encoding::gzip || encoding == Encoding::zip; encoding = find_encoding(input)) {
      if (std::ssize(wrappers) == limits::wrappers)
        input.fail("the file is packed more than the limit of ", limits::wrappers, " times over; unpack it");
      if (encoding == Encoding::zip) {
        open_zip(Zip(input));
      } else {
        input = gunzip(std::move(input));
        wrappers.emplace_back("gzip");
      }
    }
  }

  /// Runs `reader` on the input, unless the file says that it holds something else than `wanted`.
  template <class Reader>
  auto read_as(Kind wanted, Reader reader) {
    if (kind && *kind != wanted)
      input.fail("this is a QIIME 2 archive of ", name(*kind), ", where ", name(wanted),
                 " is needed; check which file goes where");
    try {
      return reader(std::move(input));
    } catch (const FileError& error) {
      if (left_out.empty()) throw;
      throw FileError(message(error.what(), ". If the data is on another sheet, such as ",
                              quote(left_out[0].name), ", put its name after the #"));
    }
  }

  Input input;
  Encoding encoding;
  /// From the outside in.
  Names wrappers;
  /// If an archive says so.
  std::optional<Kind> kind;
  /// A workbook's other sheets.
  std::vector<Omission> left_out;

 private:
  void open_zip(const Zip& zip) {
    std::string part = input.part;
    if (const auto root = find_qza_root(zip)) {
      QzaPayload payload = open_qza(zip, *root);
      input = std::move(payload.input);
      kind = payload.kind;
      wrappers.push_back("QIIME 2 " + payload.type);
    } else if (Workbook::is_one(zip)) {
      input = open_worksheet(zip, std::exchange(part, {}), left_out);
      wrappers.emplace_back("xlsx");
    } else {
      Names files = zip.entries();
      if (zip.contains("content.xml")) input.fail("this is an OpenDocument file; save it as .xlsx or CSV");
      std::erase_if(files, [](const std::string& path) { return path.starts_with("__MACOSX/"); });
      if (files.size() != 1)
        input.fail("the zip archive holds ", counted(std::ssize(files), "file"), "; unpack it, and give one");
      input = zip.open(files[0]);
      wrappers.emplace_back("zip");
    }
    input.part = std::move(part);
  }
};

}  // namespace tmap::inline v0::detail
