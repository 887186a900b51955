#pragma once

#include <charconv>
#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <tmap/formats/xlsx/number_format.hpp>
#include <tmap/formats/xml.hpp>
#include <tmap/formats/zip.hpp>
#include <tmap/io/text.hpp>

namespace tmap::inline v0::detail {

/// Collects a string from its runs, without the phonetic guides between them.
class RichText {
 public:
  void start(std::string_view element) { is_phonetic_ = is_phonetic_ || element == "rPh"; }

  void end(std::string_view element, std::string_view text) {
    if (element == "t" && !is_phonetic_) add(text);
    if (element == "rPh") is_phonetic_ = false;
  }

  /// "_x000D_" stands for a character that XML cannot hold. Breaks within a cell are layout, and become
  /// spaces.
  void add(std::string_view text) {
    while (!text.empty()) {
      unsigned char letter = text[0];
      const bool is_escape = text.size() >= 7 && text.starts_with("_x00") && text[4] < '8' &&
                             text[6] == '_' &&
                             std::from_chars(&text[4], &text[6], letter, 16).ptr == &text[6];
      if (!is_escape) letter = text[0];
      if (letter != '\r') text_ += letter < ' ' ? ' ' : static_cast<char>(letter);
      text.remove_prefix(is_escape ? 7 : 1);
    }
  }

  std::string take() { return std::exchange(text_, {}); }

 private:
  std::string text_;
  bool is_phonetic_ = false;
};

/// All of an .xlsx file but its cells.
class Workbook {
 public:
  struct Tab {
    std::string name;
    std::string path;
    bool is_hidden = false;
  };

  static bool is_one(const Zip& zip) {
    return zip.contains("[Content_Types].xml") && zip.contains("_rels/.rels");
  }

  explicit Workbook(Zip archive) : zip(std::move(archive)) {
    for (const auto& [id, part] : relationships(""))
      if (part.type == "officeDocument" && part.path.ends_with(".xml")) read_parts(part.path);
    if (tabs.empty())
      throw FileError(zip.name() + ": this Office file has no worksheet; save it as an .xlsx workbook");
  }

  Zip zip;
  std::vector<Tab> tabs;
  Names strings;
  std::vector<NumberFormat> formats;  ///< One for each cell style.
  bool counts_from_1904 = false;

 private:
  struct Part {
    std::string type;
    std::string path;
  };

  /// What the part at `source` links to, by id.
  [[nodiscard]] std::map<std::string, Part> relationships(const std::filesystem::path& source) const {
    std::map<std::string, Part> parts;
    const auto add = [&](std::string_view element, const XmlAttributes& attributes) {
      if (element != "Relationship") return;
      const std::string_view type = attributes["Type"];
      parts[std::string(attributes["Id"])] = {
          std::string(type.substr(type.rfind('/') + 1)),
          (source.parent_path() / attributes["Target"]).lexically_normal().relative_path().generic_string()};
    };
    read_xml(zip.open((source.parent_path() / "_rels" / source.filename()).generic_string() + ".rels"),
             {add});
    return parts;
  }

  void read_parts(const std::string& path) {
    const std::map<std::string, Part> parts = relationships(path);
    const auto add = [&](std::string_view element, const XmlAttributes& attributes) {
      if (element == "workbookPr" && is_one_of(attributes["date1904"], {"1", "true"}))
        counts_from_1904 = true;
      const auto part = element == "sheet" ? parts.find(std::string(attributes["id"])) : parts.end();
      if (part == parts.end() || part->second.type != "worksheet") return;
      tabs.push_back({std::string(attributes["name"]), part->second.path,
                      is_one_of(attributes["state"], {"hidden", "veryHidden"})});
    };
    read_xml(zip.open(path), {add});
    for (const auto& [id, part] : parts) {
      if (part.type == "sharedStrings" && strings.empty()) read_strings(part.path);
      if (part.type == "styles" && formats.empty()) read_styles(part.path);
    }
  }

  void read_strings(const std::string& path) {
    RichText rich;
    const auto end = [&](std::string_view element, std::string_view text) {
      rich.end(element, text);
      if (element == "si") strings.push_back(rich.take());
      if (std::ssize(strings) > limits::ids)
        throw FileError(
            message(zip.name(), ": there are more different texts than the limit of ", limits::ids));
    };
    read_xml(
        zip.open(path),
        {[&](std::string_view element, const XmlAttributes& /*attributes*/) { rich.start(element); }, end});
  }

  void read_styles(const std::string& path) {
    std::map<Index, NumberFormat> custom;
    std::string section;
    const auto add = [&](std::string_view element, const XmlAttributes& attributes) {
      if (is_one_of(element, {"numFmts", "cellStyleXfs", "cellXfs", "dxfs"})) section = element;
      const Index id = whole_number(attributes["numFmtId"]).value_or(0);
      if (section == "numFmts" && element == "numFmt")
        custom[id] = NumberFormat::spelled(attributes["formatCode"]);
      if (section == "cellXfs" && element == "xf")
        formats.push_back(custom.contains(id) ? custom[id] : NumberFormat::built_in(id));
    };
    read_xml(zip.open(path), {add});
  }
};

}  // namespace tmap::inline v0::detail
