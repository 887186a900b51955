#pragma once

#include <cstddef>
#include <exception>
#include <functional>
#include <memory>
#include <new>
#include <string>
#include <string_view>
#include <utility>

#include <expat.h>

#include <tmap/io/input.hpp>

namespace tmap::inline v0::detail {

/// Without its namespace prefix.
inline std::string_view local_name(const char* name) {
  const char* end = name;
  while (*end != '\0')
    if (*end++ == ':') name = end;
  return {name, end};
}

class XmlAttributes {
 public:
  explicit XmlAttributes(const char** pairs) : pairs_(pairs) {}

  /// Empty if there is none of that name.
  std::string_view operator[](std::string_view name) const {
    for (const char* const* pair = pairs_; *pair != nullptr; pair += 2)
      if (local_name(pair[0]) == name) return pair[1];
    return {};
  }

 private:
  const char** pairs_;
};

/// Reports the elements of an XML document as they are read. Document types are refused, and with them
/// entities.
class XmlReader {
 public:
  struct Listener {
    std::function<void(std::string_view element, const XmlAttributes&)> start{};
    /// `text` is what follows the last tag before this one.
    std::function<void(std::string_view element, std::string_view text)> end{};
  };

  XmlReader(Input input, Listener listener)
      : input_(std::move(input)),
        listener_(std::move(listener)),
        parser_(XML_ParserCreate(nullptr), XML_ParserFree) {
    if (!parser_) throw std::bad_alloc();
    XML_SetUserData(parser_.get(), this);
    XML_SetElementHandler(parser_.get(), forward<&XmlReader::start>, forward<&XmlReader::end>);
    XML_SetCharacterDataHandler(parser_.get(), forward<&XmlReader::add_text>);
    XML_SetStartDoctypeDeclHandler(parser_.get(), forward<&XmlReader::refuse_doctype>);
  }

  XmlReader(const XmlReader&) = delete;
  XmlReader(XmlReader&&) = delete;
  XmlReader& operator=(const XmlReader&) = delete;
  XmlReader& operator=(XmlReader&&) = delete;
  ~XmlReader() = default;

  [[nodiscard]] const Input& input() const { return input_; }

  /// Reads a little further. False at the end.
  bool advance() {
    if (is_finished_) return false;
    const std::string_view block = input_.take_block();
    is_finished_ = block.empty();
    const auto status =
        XML_Parse(parser_.get(), block.data(), static_cast<int>(block.size()), is_finished_ ? 1 : 0);
    if (failure_) std::rethrow_exception(failure_);
    if (status != XML_STATUS_OK) refuse(XML_ErrorString(XML_GetErrorCode(parser_.get())));
    since_tag_ += block.size();
    if (since_tag_ > limits::xml_value_bytes)
      refuse(message("a value is longer than the limit of ", limits::xml_value_bytes / limits::mebibyte,
                     " MiB"));
    return true;
  }

 private:
  /// An exception must not pass through Expat, so it is kept until Expat returns.
  template <auto Handler, class... Arguments>
  static void forward(void* self, Arguments... arguments) {
    auto& reader = *static_cast<XmlReader*>(self);
    try {
      if (!reader.failure_) (reader.*Handler)(arguments...);
    } catch (...) {
      reader.failure_ = std::current_exception();
      XML_StopParser(reader.parser_.get(), XML_FALSE);
    }
  }

  [[noreturn]] void refuse(std::string_view reason) const {
    input_.fail("the XML inside is damaged at byte ", XML_GetCurrentByteIndex(parser_.get()), " (", reason,
                "); save the file again");
  }

  void start(const char* element, const char** attributes) {
    if (++depth_ > limits::nesting)
      refuse(message("it is nested deeper than the limit of ", limits::nesting));
    since_tag_ = 0;
    text_.clear();
    if (listener_.start) listener_.start(local_name(element), XmlAttributes(attributes));
  }

  void end(const char* element) {
    --depth_;
    if (listener_.end) listener_.end(local_name(element), text_);
    text_.clear();
  }

  void add_text(const char* text, int size) { text_.append(text, size); }

  void refuse_doctype(const char* /*name*/, const char* /*system*/, const char* /*id*/,
                      int /*has_subset*/) const {
    refuse("it declares a document type");
  }

  Input input_;
  Listener listener_;
  std::unique_ptr<XML_ParserStruct, void (*)(XML_Parser)> parser_;
  std::exception_ptr failure_;
  std::string text_;
  Index depth_ = 0;
  std::size_t since_tag_ = 0;
  bool is_finished_ = false;
};

inline void read_xml(Input input, XmlReader::Listener listener) {
  for (XmlReader reader(std::move(input), std::move(listener)); reader.advance();) {
  }
}

}  // namespace tmap::inline v0::detail
