#pragma once

/// The whole library but for files, which are in <tmap/io/...>.

#include <tmap/analyze.hpp>
#include <tmap/data/distance_matrix.hpp>
#include <tmap/data/encode.hpp>
#include <tmap/data/simulate.hpp>
#include <tmap/data/transforms.hpp>
#include <tmap/enrich/safe.hpp>
#include <tmap/enrich/summary.hpp>
#include <tmap/filter/given_lens.hpp>
#include <tmap/mapper.hpp>
#include <tmap/version.hpp>
