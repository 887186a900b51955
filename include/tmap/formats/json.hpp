#pragma once

#include <cmath>
#include <variant>
#include <vector>

#include <nlohmann/json.hpp>

#include <tmap/core/names.hpp>
#include <tmap/core/parameters.hpp>

namespace tmap::inline v0::detail {

using Json = nlohmann::ordered_json;

/// JSON has no infinity and no NaN, so those are spelled out inside an object.
inline Json json_of(const Parameters& parameters) {
  Json object = Json::object();
  for (const auto& [name, value] : parameters) {
    const double* number = std::get_if<double>(&value);
    object[name] = number != nullptr && !std::isfinite(*number)
                       ? Json{{"number", std::isnan(*number) ? "nan" : message(*number)}}
                       : std::visit([](const auto& held) { return Json(held); }, value);
  }
  return object;
}

inline Json json_of(const std::vector<Omission>& left_out) {
  Json list = Json::array();
  for (const Omission& omission : left_out)
    list.push_back({{"kind", omission.kind}, {"name", omission.name}, {"reason", omission.reason}});
  return list;
}

}  // namespace tmap::inline v0::detail
