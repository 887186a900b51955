#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <tmap/formats/xlsx/workbook.hpp>

namespace tmap::inline v0::detail {

/// Spells a worksheet out as tab-separated text, a line for each row, so that it is read like any other
/// table.
class WorksheetText {
 public:
  WorksheetText(std::shared_ptr<const Workbook> book, const Workbook::Tab& tab)
      : book_(std::move(book)),
        name_(message(book_->zip.name(), '#', tab.name)),
        xml_(book_->zip.open(tab.path),
             {[this](std::string_view element, const XmlAttributes& attributes) {
                start(element, attributes);
              },
              [this](std::string_view element, std::string_view text) { end(element, text); }}) {}

  static Input open(const std::shared_ptr<const Workbook>& book, const Workbook::Tab& tab) {
    const auto sheet = std::make_shared<WorksheetText>(book, tab);
    return {sheet->name_, [=](std::span<char> room) { return sheet->pull(room); },
            [=] { return sheet->xml_.input().done(); }};
  }

 private:
  static constexpr Index most_rows = 1'048'576;
  static constexpr Index most_columns = 16'384;

  std::size_t pull(std::span<char> room) {
    if (given_ == text_.size()) {
      spelled_ += std::exchange(given_, 0);
      text_.clear();
      while (text_.empty() && xml_.advance()) {
      }
    }
    const std::size_t count = text_.copy(room.data(), room.size(), given_);
    given_ += count;
    return count;
  }

  [[noreturn]] void refuse(std::string_view reason) const {
    throw FileError(message(name_, ", row ", row_, ", column ", column_, ": ", reason));
  }

  void start(std::string_view element, const XmlAttributes& attributes) {
    if (element == "c") {
      start_cell(attributes);
    } else if (element == "row") {
      const Index previous = std::exchange(row_, whole_number(attributes["r"]).value_or(row_ + 1));
      column_ = last_column_ = 0;
      if (row_ <= previous || row_ > most_rows)
        refuse("the row is out of order or out of range; save the file again");
    } else if (element == "f") {
      lacks_result_ = true;
    } else {
      rich_.start(element);
    }
  }

  void start_cell(const XmlAttributes& attributes) {
    Index column = 0;
    for (const char letter : attributes["r"].substr(0, 4))
      if (letter >= 'A' && letter <= 'Z') column = 26 * column + (letter - 'A' + 1);
    const Index previous = std::exchange(column_, column > 0 ? column : column_ + 1);
    if (row_ == 0 || column_ <= previous || column_ > most_columns)
      refuse("the cell is out of order or out of range; save the file again");
    type_ = attributes["t"];
    style_ = whole_number(attributes["s"]).value_or(0);
    lacks_result_ = false;
  }

  void end(std::string_view element, std::string_view text) {
    if (element == "v") {
      if (!text.empty()) add_value(text);
      lacks_result_ = lacks_result_ && text.empty() && type_ != "str";
    } else if (element == "c") {
      if (lacks_result_)
        refuse("the formula has no stored result; open the workbook in a spreadsheet and save it");
    } else if (element == "is") {
      add_text(rich_.take());
      lacks_result_ = false;
    } else if (element == "row") {
      if (last_column_ > 0) text_ += '\n';
      line_ += last_column_ > 0 ? 1 : 0;
    } else {
      rich_.end(element, text);
    }
  }

  void add_value(std::string_view stored) {
    if (type_.empty() || type_ == "n") {
      move_to_cell();
      (style_ < std::ssize(book_->formats) ? book_->formats[style_] : NumberFormat())
          .append(text_, stored, book_->counts_from_1904);
    } else if (type_ == "s") {
      const Index place = whole_number(stored).value_or(absent);
      if (place == absent || place >= std::ssize(book_->strings))
        refuse("the cell's text is lost; save the file again");
      add_text(book_->strings[place]);
    } else if (type_ == "b") {
      add_text(stored == "0" ? "FALSE" : "TRUE");
    } else {
      rich_.add(stored);
      add_text(rich_.take());
    }
  }

  void add_text(std::string_view text) {
    if (text.empty()) return;
    move_to_cell();
    const bool needs_quotes = text.find_first_of("\",;|") != std::string_view::npos;
    if (needs_quotes) text_ += '"';
    for (const char letter : text) text_.append(letter == '"' ? 2 : 1, letter);
    if (needs_quotes) text_ += '"';
  }

  void move_to_cell() {
    if (column_ == last_column_ || row_ < line_) refuse("the cell has two values; save the file again");
    check_unpacking(name_, book_->zip.size(), spelled_ + text_.size());
    text_.append(row_ - std::exchange(line_, row_), '\n');
    text_.append(column_ - std::max<Index>(std::exchange(last_column_, column_), 1), '\t');
  }

  std::shared_ptr<const Workbook> book_;
  std::string name_;
  XmlReader xml_;
  RichText rich_;

  Index row_ = 0;  // Of the XML, counted from 1.
  Index column_ = 0;
  std::string type_;
  Index style_ = 0;
  bool lacks_result_ = false;

  std::string text_;
  Index line_ = 1;  // Where the text has got to.
  Index last_column_ = 0;
  std::size_t given_ = 0;
  std::size_t spelled_ = 0;
};

/// The sheet called `wanted`, or else the first that is shown and holds anything. Other sheets that are shown
/// are then added to `left_out`.
inline Input open_worksheet(const Zip& zip, const std::string& wanted, std::vector<Omission>& left_out) {
  const auto book = std::make_shared<const Workbook>(zip);
  Names names;
  for (auto tab = book->tabs.begin(); tab != book->tabs.end(); ++tab) {
    names.push_back(tab->name);
    if (wanted.empty() ? tab->is_hidden : tab->name != wanted) continue;
    Input text = WorksheetText::open(book, *tab);
    if (wanted.empty() && text.peek(1).empty()) continue;
    for (auto other = tab + 1; wanted.empty() && other != book->tabs.end(); ++other)
      if (!other->is_hidden)
        left_out.push_back(
            {"sheet", other->name,
             message("read ", quote(tab->name), "; for this one, give ", zip.name(), '#', other->name)});
    return text;
  }
  if (wanted.empty())
    throw FileError(zip.name() + ": every sheet is empty or hidden; save the data in the first");
  throw FileError(
      message(zip.name(), ": there is no sheet ", quote(wanted), "; choose from ", quote_some(names, 20)));
}

}  // namespace tmap::inline v0::detail
