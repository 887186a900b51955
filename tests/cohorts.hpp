#pragma once

#include <string>

#include <tmap/formats/load.hpp>

#include "support.hpp"

inline tmap::Table cohort_table(const std::string& name) {
  return tmap::relative_abundance(tmap::load_table(shared("data/cohorts/" + name)));
}
