#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <filesystem>
#include <functional>
#include <limits>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include <tmap/core/error.hpp>
#include <tmap/data/number.hpp>

namespace cli {

using tmap::Index;

inline constexpr double unbounded = std::numeric_limits<double>::max();

/// The numbers that a flag takes, so that a slip is caught before any work is done.
struct Range {
  double lowest = 0;
  double highest = unbounded;
};

inline constexpr Range counts{1, 1e9};
inline constexpr Range shares{0, 1};
inline constexpr Range percentiles{0, 100};

using tmap::detail::joined;

/// Adds flags to one subcommand, under the heading that was last given.
class FlagSet {
 public:
  explicit FlagSet(CLI::App* command) : command_(command) {}

  void heading(std::string text) { heading_ = std::move(text); }

  CLI::Option* text(const std::string& name, const std::string& kind, const std::string& help,
                    const std::function<void(const std::string&)>& store) {
    return add(name, help, [store](const tmap::Names& words) { store(words[0]); })->type_name(kind);
  }

  /// Its values may follow one another, or the flag may be repeated.
  CLI::Option* texts(const std::string& name, const std::string& kind, const std::string& help,
                     const std::function<void(const tmap::Names&)>& store) {
    return add(name, help, store)->type_name(kind)->expected(1, -1)->allow_extra_args();
  }

  CLI::Option* path(const std::string& name, std::filesystem::path& target, const std::string& help) {
    return text(name, "FILE", help, [name, &target](const std::string& value) {
      if (value.empty()) refuse(name, value, "a path");
      target = value;
    });
  }

  CLI::Option* toggle(const std::string& name, bool& target, const std::string& help) {
    return command_->add_flag(name, target, help)->group(heading_);
  }

  /// A flag that turns off what is on by default.
  CLI::Option* opt_out(const std::string& name, bool& target, const std::string& help) {
    return command_->add_flag_callback(name, [&target] { target = false; }, help)->group(heading_);
  }

  /// `target` is a number, whose value is shown as the default, or anything that a `Number` can be assigned
  /// to.
  template <class Number = void, class Target>
  CLI::Option* number(const std::string& name, Target& target, Range range, const std::string& help) {
    using Value = std::conditional_t<std::is_void_v<Number>, Target, Number>;
    CLI::Option* option =
        text(name, std::is_integral_v<Value> ? "N" : "X", help,
             [=, &target](const std::string& spelled) { target = parse<Value>(name, spelled, range); });
    if constexpr (std::is_arithmetic_v<Target>) option->default_str(tmap::detail::message(target));
    return option;
  }

  /// Several, with commas between them.
  template <class Number, class Target>
  CLI::Option* numbers(const std::string& name, Target& target, Range range, const std::string& help) {
    const auto store = [=, &target](const tmap::Names& words) {
      std::vector<Number> values;
      for (const std::string& word : words) values.push_back(parse<Number>(name, word, range));
      target = values;
    };
    return texts(name, std::is_integral_v<Number> ? "N" : "X", help, store)->delimiter(',');
  }

  /// One of `words`. A long list of them follows the help, where there is room.
  CLI::Option* word(const std::string& name, std::string& target, const tmap::Names& words,
                    const std::string& help) {
    const auto store = [=, &target](const std::string& spelled) {
      target = words[find_word(name, spelled, words)];
    };
    return text(name, "NAME", help + listed(words), store)->default_str(target);
  }

  /// One of `words`, which stand for the values 0, 1, ... of an enumeration or a `bool`.
  template <class Value = void, class Target>
  CLI::Option* choice(const std::string& name, Target& target, const tmap::Names& words,
                      const std::string& help) {
    using Chosen = std::conditional_t<std::is_void_v<Value>, Target, Value>;
    const auto store = [=, &target](const std::string& spelled) {
      target = static_cast<Chosen>(find_word(name, spelled, words));
    };
    CLI::Option* option = text(name, "NAME", help + listed(words), store);
    if constexpr (std::is_void_v<Value>) option->default_str(words.at(static_cast<std::size_t>(target)));
    return option;
  }

  template <class Number>
  static Number parse(const std::string& name, const std::string& spelled, Range range) {
    using tmap::detail::message;
    constexpr bool is_whole = std::is_integral_v<Number>;
    tmap::detail::NumberReader reader;
    const auto value = reader.read(spelled);
    if (value && !reader.doubt() && *value >= range.lowest && *value <= range.highest &&
        (!is_whole || *value == std::trunc(*value))) {
      return static_cast<Number>(*value);
    }
    refuse(name, spelled,
           message(is_whole ? "a whole number " : "a number ",
                   range.highest == unbounded ? message("of at least ", range.lowest)
                                              : message("from ", range.lowest, " to ", range.highest)));
  }

  static std::size_t find_word(const std::string& name, const std::string& spelled,
                               const tmap::Names& words) {
    const auto found = std::ranges::find(words, spelled);
    if (found == words.end()) refuse(name, spelled, "one of " + joined(words, "|"));
    return found - words.begin();
  }

  /// On lines of their own.
  static std::string listed(const tmap::Names& words) {
    constexpr std::size_t width = 72;
    std::string lines;
    for (std::size_t used = width; const std::string& next : words) {
      if (used + next.size() > width) used = 0;
      lines += (used == 0 ? "\n  " : " ") + next;
      used += next.size() + 1;
    }
    return lines;
  }

 private:
  template <class Store>
  CLI::Option* add(const std::string& name, const std::string& help, const Store& store) {
    const CLI::callback_t callback = [store](const tmap::Names& words) { return store(words), true; };
    return command_->add_option(name, callback, help)->group(heading_);
  }

  [[noreturn]] static void refuse(const std::string& name, const std::string& spelled,
                                  const std::string& rule) {
    throw CLI::ValidationError(name + " is " + tmap::detail::quote(spelled) + ", but must be " + rule);
  }

  CLI::App* command_;
  std::string heading_ = "Options";
};

}  // namespace cli
