#pragma once

/// From scores to findings, and judging and tuning a network.

#include <tmap/analysis/coenrichment.hpp>
#include <tmap/analysis/domains.hpp>
#include <tmap/analysis/enterotypes.hpp>
#include <tmap/analysis/rankings.hpp>
#include <tmap/analysis/score_ordination.hpp>
#include <tmap/analysis/select_axes.hpp>
#include <tmap/analysis/stability.hpp>
#include <tmap/analysis/strata.hpp>
#include <tmap/analysis/subnetworks.hpp>
#include <tmap/analysis/tune.hpp>
