#pragma once

#include <cstddef>
#include <istream>
#include <streambuf>
#include <string>
#include <string_view>

#include <tmap/formats/json.hpp>
#include <tmap/io/input.hpp>

namespace tmap::inline v0::detail {

/// Is told of a JSON document's parts as they are read. By itself it only checks the syntax and the nesting.
class JsonListener : std::streambuf {
 public:
  explicit JsonListener(Input& input) : input_(&input) {}

  void read_document() {
    std::istream stream(this);
    Json::sax_parse(stream, this);
  }

  // What nlohmann's parser calls.
  bool null() { return on_text({}), true; }
  bool boolean(bool value) { return on_text(value ? "True" : "False"), true; }
  bool number_integer(Json::number_integer_t value) { return on_number(static_cast<double>(value)), true; }
  bool number_unsigned(Json::number_unsigned_t value) { return on_number(static_cast<double>(value)), true; }
  bool number_float(double value, const std::string& /*spelled*/) { return on_number(value), true; }
  bool string(const std::string& text) { return on_text(text), true; }
  static bool binary(const Json::binary_t& /*bytes*/) { return true; }
  bool key(const std::string& name) { return on_key(name), true; }
  bool start_object(std::size_t size) { return start_array(size); }
  bool end_object() { return end_array(); }
  bool end_array() { return on_close(), --depth_, true; }

  bool start_array(std::size_t /*size*/) {
    if (++depth_ > limits::nesting)
      fail("the JSON is nested deeper than the limit of ", limits::nesting, "; write the file again");
    on_open();
    return true;
  }

  [[noreturn]] bool parse_error(std::size_t /*place*/, const std::string& /*token*/,
                                const Json::exception& /*error*/) const {
    fail(eback() == egptr() ? "the JSON is cut off" : "the JSON is damaged", "; get the file again");
  }

 protected:
  /// The lists and objects that are open. It includes the one that `on_open` and `on_close` tell of.
  [[nodiscard]] Index depth() const { return depth_; }

  /// Throws, naming the file and the place.
  template <class... Parts>
  [[noreturn]] void fail(const Parts&... parts) const {
    throw FileError(
        message(input_->name(), ", byte ", input_->position() - (egptr() - gptr()), ": ", parts...));
  }

 private:
  virtual void on_open() {}
  virtual void on_close() {}
  virtual void on_key(const std::string& /*name*/) {}
  virtual void on_number(double /*value*/) {}
  /// Also for null, which is empty, and for true and false.
  virtual void on_text(std::string_view /*text*/) {}
  virtual void on_block() {}

  int_type underflow() override {
    on_block();
    block_ = input_->take_block();
    setg(block_.data(), block_.data(), block_.data() + block_.size());
    return block_.empty() ? traits_type::eof() : traits_type::to_int_type(block_[0]);
  }

  Input* input_;
  std::string block_;
  Index depth_ = 0;
};

}  // namespace tmap::inline v0::detail
