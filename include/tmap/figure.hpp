#pragma once

/// Figures as SVG documents, fit for print. They need nothing to link.

#include <tmap/figure/coenrichment_figure.hpp>
#include <tmap/figure/network_figure.hpp>
#include <tmap/figure/ordination_figure.hpp>
#include <tmap/figure/ranking_figure.hpp>
